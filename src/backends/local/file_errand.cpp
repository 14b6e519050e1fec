#include "backends/local/file_errand.hpp"

#include <fcntl.h>

#include <algorithm>

#include "backends/local/disks.hpp"
#include "backends/local/errands.hpp"
#include "backends/local/records.hpp"
#include "backends/local/walk.hpp"
#include "base/text.hpp"

namespace tenure::backends {
namespace {

using Verb = FileVerb;

Parcel holding(Fd file) {
  Parcel parcel;
  parcel.fds.push_back(std::move(file));
  return parcel;
}

Result<Parcel> described(int folder, const std::string& name) {
  return Parcel{to_json_text(describe(name, TRY(examine(folder, name))))};
}

Result<Parcel> list(int top, const FileErrand& errand) {
  const Fd found = TRY(open_beneath(top, errand.path, O_PATH));
  const File itself = describe(fs::path(errand.path).filename(), TRY(examine(*found, "")));
  if (itself.kind != FileKind::folder) return Parcel{to_json_text(Listing{itself.kind, {itself}})};
  // A client knows only the repaired names, so those give the order, and twins share a page.
  std::multimap<std::string, std::string> names;
  for (const std::string& name : TRY(names_in(*found))) names.emplace(repaired_utf8(name), name);
  Listing listing;
  for (const auto& [shown, name] : names) {
    if (shown <= errand.other) continue;
    listing.more = std::ssize(listing.files) >= errand.most && shown != listing.files.back().name;
    if (listing.more) break;
    if (const auto status = examine(*found, name)) listing.files.push_back(describe(name, *status));
  }
  return Parcel{to_json_text(listing)};
}

Result<Parcel> read(int top, const fs::path& path) {
  // Opening a pipe would wait for a writer.
  Fd file = TRY(open_beneath(top, path, O_RDONLY | O_NONBLOCK));
  if (S_ISREG(TRY(examine(*file, "")).st_mode)) return holding(std::move(file));
  return fail(Fault::conflict, "{} is not a plain file", in_quotes("/" + path.native()));
}

Result<Parcel> write(int top, const fs::path& path, bool executable, int server) {
  const Fd folder = TRY(make_beneath(top, path.parent_path()));
  const std::string name = path.filename();
  const auto old = examine(*folder, name);
  if (old && S_ISDIR(old->st_mode)) {
    return fail(Fault::conflict, "{} is a folder", in_quotes(path.native()));
  }
  Replacement draft = TRY(Replacement::begin(*folder, name, executable ? 0777 : 0666));
  TRY(answer(server, holding(Fd(dup(*draft.file())))));
  TRY(receive_message(server));
  TRY(draft.commit());
  fsync(*folder);
  return described(*folder, name);
}

Result<Parcel> rename(int top, const fs::path& path, const fs::path& to) {
  const Fd from = TRY(open_beneath(top, path.parent_path(), O_DIRECTORY));
  TRY(examine(*from, path.filename()));
  const Fd into = TRY(make_beneath(top, to.parent_path()));
  // NFS has no RENAME_NOREPLACE.
  if (examine(*into, to.filename())) {
    return fail(Fault::conflict, "{} already exists", in_quotes(to.native()));
  }
  TRY(attempt(renameat(*from, path.filename().c_str(), *into, to.filename().c_str()), "rename",
              path));
  return described(*into, to.filename());
}

Result<> remove(int top, const fs::path& path, bool recursive, int server) {
  const Fd folder = TRY(open_beneath(top, path.parent_path(), O_DIRECTORY));
  const std::string name = path.filename();
  if (recursive) return Walk(server).remove(*folder, name);
  const int flags = S_ISDIR(TRY(examine(*folder, name)).st_mode) ? AT_REMOVEDIR : 0;
  return attempt(unlinkat(*folder, name.c_str(), flags), "delete", path);
}

// The folder as `account` will see it.
Result<Fd> open_for(const Account& account, const Host& host, Result<Fd> folder) {
  if (!folder || geteuid() != 0 || !host.maps_ids) return folder;
  return mount_for(account, **folder);
}

Result<Fd> open_private_folder(WorkloadId id) {
  Result<Fd> folder = open_file(private_folder(id), O_DIRECTORY | O_NOFOLLOW);
  if (folder || folder.error().fault != Fault::not_found) return folder;
  return fail(Fault::not_found, "workload {} has no files", id.value);
}

Result<> remove_if_there(int folder, const std::string& name, int server) {
  const Result<> removed = Walk(server).remove(folder, name);
  return !removed && removed.error().fault == Fault::not_found ? Result<>{} : removed;
}

// An earlier run's results may be nowhere else by now.
Result<> set_old_output_aside(int folder) {
  if (unlinkat(folder, output_folder, AT_REMOVEDIR) == 0 || errno == ENOENT) return {};
  for (int number = 1;; ++number) {
    const std::string name = fmt::format("{}.{}", output_folder, number);
    if (examine(folder, name)) continue;
    return attempt(renameat(folder, output_folder, folder, name.c_str()), "rename", output_folder);
  }
}

// Into a new folder, so that no link or file of an earlier copy is in the way.
Result<> copy_output(const Result<Fd>& files, int into, int server) {
  const std::string draft_name = ".tenure-draft";
  TRY(remove_if_there(into, draft_name, server));
  const Fd draft = TRY(make_beneath(into, draft_name));
  const auto output = files ? examine(**files, output_folder) : std::unexpected(files.error());
  if (output || output.error().fault != Fault::not_found) {
    TRY(Walk(server).copy(**files, output_folder, *draft));
  }
  if (!examine(*draft, output_folder)) TRY(make_beneath(*draft, output_folder));
  TRY(set_old_output_aside(into));
  TRY(attempt(renameat(*draft, output_folder, into, output_folder), "write", output_folder));
  return remove_if_there(into, draft_name, server);
}

Result<> archive(const Tree& tree, const Account& account, const Host& host, Fd volume,
                 int server) {
  const Result<Fd> log = open_file(log_file(tree.workload), O_RDONLY);
  const Result<Fd> files = open_for(account, host, open_private_folder(tree.workload));
  for (const auto* source : {&log, &files}) {
    if (!*source && source->error().fault != Fault::not_found) {
      return std::unexpected(source->error());
    }
  }
  TRY(become(account));
  const Fd into = TRY(make_beneath(*volume, tree.top));
  if (log) TRY(Walk(server).copy_file(**log, "log", *into));
  TRY(copy_output(files, *into, server));
  return attempt(fsync(*into), "write", tree.top);
}

// With root's rights, which nothing that work does to its files can hinder.
Result<> destroy(const Tree& tree, int server) {
  const fs::path files = private_folder(tree.workload);
  const Result<Fd> parent =
      tree.volume ? open_shelf(*tree.volume) : open_file(files.parent_path(), O_DIRECTORY);
  const std::string name = tree.volume ? tree.volume->name : files.filename().native();
  if (!parent) return tree.volume ? std::unexpected(parent.error()) : Result<>{};
  return remove_if_there(**parent, name, server);
}

Result<> discard_log(WorkloadId workload, int server) {
  std::error_code unknown;
  const bool has_files = fs::exists(private_folder(workload), unknown) || unknown;
  const fs::path doomed = has_files ? log_file(workload) : workload_folder(workload);
  const Result<Fd> parent = open_file(doomed.parent_path(), O_DIRECTORY);
  return parent ? remove_if_there(**parent, doomed.filename(), server) : Result<>{};
}

Result<Parcel> wordless(const Result<>& outcome) {
  TRY(outcome);
  return Parcel{};
}

}  // namespace

Result<Parcel> perform(const FileErrand& errand, const Host& host, int server,
                       const std::optional<Account>& known) {
  const Tree& tree = errand.tree;
  if (errand.verb == Verb::destroy) return wordless(destroy(tree, server));
  if (errand.verb == Verb::discard_log) return wordless(discard_log(tree.workload, server));
  Fd whole = TRY(tree.volume ? open_disk(*tree.volume, host) : open_private_folder(tree.workload));
  if (errand.verb == Verb::measure) {
    return Parcel{to_json_text(TRY(Walk(server).measure(*whole, "")))};
  }

  const Account account = known ? *known : TRY(account_for(tree.identity, host.first_uid));
  whole = TRY(open_for(account, host, std::move(whole)));
  if (errand.verb == Verb::archive) {
    return wordless(archive(tree, account, host, std::move(whole), server));
  }
  TRY(become(account));
  const Fd top = TRY(open_beneath(*whole, tree.top, O_DIRECTORY));
  const fs::path path = errand.path;
  switch (errand.verb) {
    case Verb::list: return list(*top, errand);
    case Verb::read: return read(*top, path);
    case Verb::write: return write(*top, path, errand.executable, server);
    case Verb::rename: return rename(*top, path, errand.other);
    case Verb::remove: return wordless(remove(*top, path, errand.recursive, server));
    default: break;
  }
  const Fd made = TRY(make_beneath(*top, path));
  return Parcel{to_json_text(describe(path.filename(), TRY(examine(*made, ""))))};
}

}  // namespace tenure::backends
