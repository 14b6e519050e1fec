#include "backends/errand_files.hpp"

namespace tenure::backends {

using Verb = FileVerb;

Result<Listing> ErrandFiles::list(const Tree& tree, const std::string& path,
                                  const std::string& after, int most) const {
  return read_answer<Listing>(run({Verb::list, tree, path, after, most}, {}));
}

Result<Download> ErrandFiles::read(const Tree& tree, const std::string& path) const {
  return download({Verb::read, tree, path});
}

Result<std::shared_ptr<Draft>> ErrandFiles::write(const Tree& tree, const std::string& path,
                                                  bool executable) const {
  return draft({.verb = Verb::write, .tree = tree, .path = path, .executable = executable});
}

Result<File> ErrandFiles::make_folder(const Tree& tree, const std::string& path) const {
  return read_answer<File>(run({Verb::make_folder, tree, path}, {}));
}

Result<File> ErrandFiles::rename(const Tree& tree, const std::string& path,
                                 const std::string& to) const {
  return read_answer<File>(run({Verb::rename, tree, path, to}, {}));
}

Result<> ErrandFiles::remove(const Tree& tree, const std::string& path, bool recursive) const {
  TRY(run({.verb = Verb::remove, .tree = tree, .path = path, .recursive = recursive}, {}));
  return {};
}

Result<Bytes> ErrandFiles::measure(const Disk& volume, std::stop_token stop) const {
  return read_answer<Bytes>(run({Verb::measure, {.volume = volume}}, std::move(stop)));
}

Result<> ErrandFiles::archive(WorkloadId workload, const Tree& into, std::stop_token stop) const {
  FileErrand errand{Verb::archive, into};
  errand.tree.workload = workload;
  TRY(run(errand, std::move(stop)));
  return {};
}

Result<> ErrandFiles::destroy(const Tree& tree, std::stop_token stop) const {
  TRY(run({Verb::destroy, tree}, std::move(stop)));
  return {};
}

}  // namespace tenure::backends
