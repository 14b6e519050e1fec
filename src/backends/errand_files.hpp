#pragma once

#include "backends/files.hpp"

namespace tenure::backends {

enum class FileVerb : std::uint8_t {
  list,
  read,
  write,
  make_folder,
  rename,
  remove,
  measure,
  archive,
  destroy,
  discard_log,
};

// A call on `Files`, for a process that has the rights to carry it out.
struct FileErrand {
  FileVerb verb = FileVerb::list;
  Tree tree;
  std::string path;
  std::string other;  // the name to list after, or the path to rename to
  int most = 0;
  bool executable = false;
  bool recursive = false;
};

// Turns each call into an errand.
class ErrandFiles : public Files {
 public:
  [[nodiscard]] Result<Listing> list(const Tree& tree, const std::string& path,
                                     const std::string& after, int most) const final;
  [[nodiscard]] Result<Download> read(const Tree& tree, const std::string& path) const final;
  [[nodiscard]] Result<std::shared_ptr<Draft>> write(const Tree& tree, const std::string& path,
                                                     bool executable) const final;
  [[nodiscard]] Result<File> make_folder(const Tree& tree, const std::string& path) const final;
  [[nodiscard]] Result<File> rename(const Tree& tree, const std::string& path,
                                    const std::string& to) const final;
  [[nodiscard]] Result<> remove(const Tree& tree, const std::string& path,
                                bool recursive) const final;
  [[nodiscard]] Result<Bytes> measure(const Disk& volume, std::stop_token stop) const override;
  [[nodiscard]] Result<> archive(WorkloadId workload, const Tree& into,
                                 std::stop_token stop) const override;
  [[nodiscard]] Result<> destroy(const Tree& tree, std::stop_token stop) const override;

 protected:
  // Gives the call's answer, as JSON.
  [[nodiscard]] virtual Result<std::string> run(const FileErrand& errand,
                                                std::stop_token stop) const = 0;
  [[nodiscard]] virtual Result<Download> download(const FileErrand& errand) const = 0;
  [[nodiscard]] virtual Result<std::shared_ptr<Draft>> draft(const FileErrand& errand) const = 0;
};

template <class T>
Result<T> read_answer(Result<std::string> answer) {
  return from_json_text<T>(TRY(std::move(answer)), as_stored);
}

}  // namespace tenure::backends
