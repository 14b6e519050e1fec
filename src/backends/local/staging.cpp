#include "backends/local/staging.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>

#include <sys/stat.h>
#include <thread>
#include "backends/local/disks.hpp"
#include "backends/local/records.hpp"

namespace tenure::backends {
namespace {

constexpr const char* stage = "/dev/shm";

std::map<int, fs::path> mps_folders(const Host& host) {
  std::map<int, fs::path> folders;
  for (int card = 0; card < std::ssize(host.devices); ++card) {
    if (!host.devices[card].mps_folder.empty()) folders[card] = host.devices[card].mps_folder;
  }
  return folders;
}

// A link is not followed, since some of these folders are the work's own to replace.
Result<Fd> detach(const fs::path& folder) {
  Fd tree(open_tree(AT_FDCWD, folder.c_str(),
                    OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_SYMLINK_NOFOLLOW));
  TRY(check(*tree, "mount", folder.native()));
  return tree;
}

// After a reboot, it is mounted again while its job is already starting.
Result<> await_scratch(const fs::path& folder, const Account& account) {
  for (int tries = 0; tries < 1200; ++tries) {
    struct stat status{};
    if (stat(folder.c_str(), &status) == 0 && status.st_uid != 0) {
      if (status.st_uid == account.uid) return {};
      return fail(Fault::conflict, "Its scratch belongs to the account that its user had before.");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  return fail(Fault::unavailable, "Its scratch is not mounted.");
}

Result<Staged> in_place(const Assignment& assignment) {
  const Host& host = assignment.host;
  Staged staged{host.data / "work" / private_folder(assignment.id.workload)};
  staged.mps = mps_folders(host);
  for (const Mount& mount : assignment.launch.mounts) {
    TRY(open_disk(mount.disk, host));
    staged.volumes.push_back(path_of(mount.disk, host));
  }
  return staged;
}

Result<Staged> on_stage(const Assignment& assignment, const Account& account) {
  TRY(check(unshare(CLONE_NEWNS), "make a mount namespace"));
  TRY(check(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), "keep mounts private"));
  // First, since the stage may cover a lane's folder.
  std::vector<Fd> mounts;
  for (const Mount& mount : assignment.launch.mounts) {
    mounts.push_back(TRY(mount_for(account, *TRY(open_disk(mount.disk, assignment.host)))));
  }
  std::map<int, fs::path> mps = mps_folders(assignment.host);
  for (const auto& [card, folder] : mps) mounts.push_back(TRY(detach(folder)));
  mounts.push_back(TRY(detach(private_folder(assignment.id.workload))));

  TRY(check(mount("tmpfs", stage, "tmpfs", 0, "mode=755"), "mount", stage));
  std::vector<fs::path> paths;
  for (const Fd& detached : mounts) {
    const fs::path& path = paths.emplace_back(fmt::format("{}/{}", stage, paths.size()));
    TRY(make_folder(path, 0755));
    TRY(check(move_mount(*detached, "", AT_FDCWD, path.c_str(), MOVE_MOUNT_F_EMPTY_PATH), "mount",
              path.native()));
  }
  auto next = paths.begin() + std::ssize(assignment.launch.mounts);
  Staged staged{paths.back(), {paths.begin(), next}};
  for (const auto& [card, folder] : mps) staged.mps[card] = *next++;
  return staged;
}

}  // namespace

Result<Staged> stage_folders(const Assignment& assignment, const Account& account) {
  if (!assignment.launch.scratch.empty()) TRY(await_scratch(assignment.launch.scratch, account));
  Staged staged = TRY(geteuid() == 0 ? on_stage(assignment, account) : in_place(assignment));
  for (const auto& [name, value] : assignment.launch.secret_files) {
    staged.secrets.push_back(TRY(make_memory_file(value)));
    TRY(check(fcntl(*staged.secrets.back(), F_SETFD, 0), "pass on the secret", name));
  }
  return staged;
}

}  // namespace tenure::backends
