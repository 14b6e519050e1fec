#include "backends/local/disks.hpp"

#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>

#include <array>

namespace tenure::backends {
namespace {

constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

// Has new files open to all who reach them, whatever the umask.
void share_by_default(int folder) {
  constexpr __le16 all = ACL_READ | ACL_WRITE | ACL_EXECUTE;
  constexpr auto no_id = static_cast<__le32>(ACL_UNDEFINED_ID);
  const struct {
    posix_acl_xattr_header header{POSIX_ACL_XATTR_VERSION};
    std::array<posix_acl_xattr_entry, 3> entries{
        {{ACL_USER_OBJ, all, no_id}, {ACL_GROUP_OBJ, all, no_id}, {ACL_OTHER, all, no_id}}};
  } acl;
  fchmod(folder, 0777);
  fsetxattr(folder, "system.posix_acl_default", &acl, sizeof acl, 0);
}

// A user namespace, which is how the kernel takes a mapping of ids.
Result<Fd> mapping(const struct stat& stored, const Account& shown) {
  Ends line = TRY(make_socket_pair(SOCK_STREAM));
  const pid_t pid = fork();
  TRY(check(pid, "start a process"));
  if (pid == 0) {
    line.ours = Fd();
    if (unshare(CLONE_NEWUSER) == 0 && send_message(*line.theirs, "")) {
      std::ignore = receive_message(*line.theirs);
    }
    _exit(0);
  }
  line.theirs = Fd();
  Result<Fd> made = [&]() -> Result<Fd> {
    TRY(receive_message(*line.ours));
    const fs::path process = fmt::format("/proc/{}", pid);
    TRY(write_setting(process / "uid_map", fmt::format("{} {} 1", stored.st_uid, shown.uid)));
    TRY(write_setting(process / "gid_map", fmt::format("{} {} 1", stored.st_gid, shown.gid)));
    return open_file(process / "ns/user", O_RDONLY);
  }();
  line.ours = Fd();
  waitpid(pid, nullptr, 0);
  return made;
}

// The mount, and whether it is mapped.
Result<std::pair<Fd, bool>> try_to_map(const Account& account, int folder) {
  struct stat status{};
  TRY(check(fstat(folder, &status), "examine a volume"));
  Fd mount(open_tree(folder, "", AT_EMPTY_PATH | OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC));
  if (!mount) return cannot("mount a volume");
  bool mapped = false;
  if (status.st_uid != 0) {
    const Fd ids = TRY(mapping(status, account));
    mount_attr change{.attr_set = MOUNT_ATTR_IDMAP, .userns_fd = static_cast<unsigned>(*ids)};
    mapped = mount_setattr(*mount, "", AT_EMPTY_PATH, &change, sizeof change) == 0;
  }
  return std::pair(std::move(mount), mapped);
}

// A lane's disk may be unmounted. Its volumes must not then begin again, empty, on the disk
// beneath, so `work/lanes` remembers each shelf that has been made.
Result<> make_shelf(const fs::path& path) {
  if (path.is_relative()) return make_folder(path, 0700);
  const fs::path memory = "lanes" / path.lexically_normal().relative_path();
  std::error_code ignored;
  if (fs::exists(memory, ignored) && !fs::exists(path, ignored)) {
    return fail(Fault::conflict,
                "{} is missing. Mount its disk, or make the folder with mode 700 to begin again "
                "with empty volumes.",
                path.native());
  }
  TRY(make_folder(path, 0700));
  fs::create_directories(memory, ignored);
  return {};
}

}  // namespace

Result<Fd> open_shelf(const Disk& disk) {
  if (disk.name.empty() || disk.name.contains('/') || disk.name.starts_with('.')) {
    return fail(Fault::invalid, "'{}' cannot name a volume's folder.", disk.name);
  }
  const fs::path path = fs::path(disk.lane_folder) / shelf_name;
  TRY(make_shelf(path));
  Fd shelf = TRY(open_file(path, folder_flags));
  struct stat status{};
  TRY(check(fstat(*shelf, &status), "examine", path.native()));
  if (status.st_uid != geteuid() || (status.st_mode & 077) != 0) {
    return fail(Fault::conflict,
                "{} must belong to user id {} and be closed to all others. On NFS, export it with "
                "no_root_squash.",
                path.native(), geteuid());
  }
  return shelf;
}

Result<Fd> open_disk(const Disk& disk, const Host& host) {
  const Fd shelf = TRY(open_shelf(disk));
  const char* name = disk.name.c_str();
  if (!disk.made && mkdirat(*shelf, name, 0755) < 0 && errno != EEXIST) {
    return cannot("make the volume", name);
  }
  Fd folder(openat(*shelf, name, folder_flags));
  if (!folder && errno == ENOENT) {
    return fail(
        Fault::conflict,
        "{} is missing. Restore it, or make the folder to begin again with an empty volume.",
        path_of(disk, host).native());
  }
  struct stat status{};
  TRY(check(folder ? fstat(*folder, &status) : -1, "open the volume", name));
  if (status.st_uid != 0) return folder;

  // It is new, or a crash came before this.
  const Account owner = TRY(account_for({.group_number = disk.group_number}, host.first_uid));
  TRY(check(fchown(*folder, owner.uid, owner.gid), "hand over the volume", name));
  if (!host.maps_ids || !TRY(try_to_map(owner, *folder)).second) share_by_default(*folder);
  fsync(*shelf);
  return folder;
}

fs::path path_of(const Disk& disk, const Host& host) {
  return host.data / "work" / disk.lane_folder / shelf_name / disk.name;
}

Result<Fd> mount_for(const Account& account, int folder) {
  return TRY(try_to_map(account, folder)).first;
}

}  // namespace tenure::backends
