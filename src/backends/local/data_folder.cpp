#include "backends/local/data_folder.hpp"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.hpp"

namespace tenure::backends {
namespace {

using Status = struct stat;

Result<Status> status_of(const Fd& fd, const fs::path& path) {
  Status status{};
  TRY(check(fstat(*fd, &status), "examine", path.native()));
  return status;
}

// Closing a home, /tmp or /data to everyone else would break the machine.
Result<> check_dedicated(const DataFolder& data) {
  const Status status = TRY(status_of(data.folder, data.path));
  const passwd* owner = getpwuid(status.st_uid);
  const bool is_landmark = data.path.parent_path() == "/" || (owner && data.path == owner->pw_dir);
  std::error_code ignored;
  const bool is_ours =
      fs::is_empty(data.path, ignored) || fs::exists(data.path / "work/live", ignored);
  if ((status.st_mode & S_ISVTX) != 0 || (is_landmark && !is_ours)) {
    return fail(Fault::invalid,
                "{} has other uses, and the data folder is closed to everyone but the server. "
                "Give it a folder of its own, such as {}.",
                data.path.native(), (data.path / "tenure").native());
  }
  return {};
}

// Without its disk, work would begin again from empty checkpoints, and an attempt could run twice.
// So a mark beside the folder remembers that it had one.
Result<> check_mounted(const fs::path& folder) {
  const fs::path mark = folder.native() + ".mounted";
  Status inner{};
  Status outer{};
  if (stat(folder.c_str(), &inner) == 0 && stat(folder.parent_path().c_str(), &outer) == 0 &&
      inner.st_dev != outer.st_dev) {
    return make_folder(mark, 0700);
  }
  if (access(mark.c_str(), F_OK) != 0) return {};
  return fail(Fault::conflict,
              "{} was on a disk of its own, which is not mounted. Mount it or, if its files have "
              "been moved off that disk, run: rmdir {}",
              folder.native(), mark.native());
}

Result<> lock(const DataFolder& data) {
  // The launcher of a server that was just killed may need a moment to notice.
  for (int tries = 0; tries < 300; ++tries, usleep(10'000)) {
    if (TRY(try_to_lock(*data.work))) return {};
  }
  return fail(Fault::conflict,
              "Another Tenure server is using {}. Stop it, or give another --data.",
              data.path.native());
}

Result<> hand_over(const DataFolder& data, uid_t uid) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(data.path, ignored)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with("tenure.") && name != "admin.token") continue;
    // The server can plant links here, and must not gain the files that they lead to.
    const Fd file(openat(*data.folder, name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    const auto status = status_of(file, entry.path());
    if (!status || !S_ISREG(status->st_mode) || status->st_nlink != 1) continue;
    TRY(check(fchownat(*file, "", uid, uid, AT_EMPTY_PATH), "hand over", entry.path().native()));
  }
  const std::string action = fmt::format("give user id {} the folder", uid);
  TRY(check(fchown(*data.work, 0, uid), action, data.path.native()));
  return check(fchown(*data.folder, uid, uid), action, data.path.native());
}

}  // namespace

fs::path way_into(const DataFolder& data) {
  const bool reachable = access(data.path.c_str(), X_OK) == 0;
  return reachable ? data.path : fs::path(fmt::format("/proc/self/fd/{}", *data.folder));
}

Result<bool> try_to_lock(int work) {
  if (flock(work, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) return cannot("lock the data folder");
  return false;
}

Result<DataFolder> claim_data_folder(const fs::path& path, uid_t server_uid, bool shared) {
  DataFolder data;
  std::error_code error;
  fs::create_directories(path, error);
  if (!error) data.path = fs::canonical(path, error);
  if (error) {
    return fail(Fault::invalid, "Cannot make the data folder '{}': {}.", path.native(),
                error.message());
  }
  if (!is_utf8(data.path.native())) {
    return fail(Fault::invalid, "The data folder's path, {}, is not UTF-8.",
                in_quotes(data.path.native()));
  }
  data.folder = TRY(open_file(data.path, O_DIRECTORY));
  TRY(check_dedicated(data));

  const fs::path work = data.path / "work";
  TRY(check_mounted(work));
  TRY(make_folder(work, 0750));
  data.work = TRY(open_file(work, O_DIRECTORY | O_NOFOLLOW));
  if (!shared) TRY(lock(data));
  // Root acts on what it finds there, so nobody else may have been able to write it.
  if (const uid_t owner = TRY(status_of(data.work, work)).st_uid; owner != geteuid()) {
    return fail(Fault::conflict,
                "{0} was made by a server that user id {1} started. Start this one as that user, "
                "or first run: chown -R {2} {0}",
                work.native(), owner, geteuid());
  }
  TRY(check_mounted(work / "workloads"));
  TRY(check(fchmod(*data.work, 0750), "set the mode of", work.native()));
  TRY(check(fchmod(*data.folder, 0700), "close to other users", data.path.native()));
  if (geteuid() == 0) TRY(hand_over(data, server_uid));
  return data;
}

}  // namespace tenure::backends
