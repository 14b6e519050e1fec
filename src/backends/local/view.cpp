#include "backends/local/view.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "backends/files.hpp"
#include "backends/local/environment.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/local/nvidia/mps.hpp"

namespace tenure::backends {
namespace {

constexpr std::array system_folders = {"/usr", "/etc",   "/opt",   "/bin",   "/sbin",
                                       "/lib", "/lib32", "/lib64", "/libx32"};
// Through these, a directory's users and groups have names.
constexpr std::array name_services = {"/var/lib/sss/pipes", "/run/nscd"};
constexpr const char* volumes_folder = "/volumes";
constexpr std::array shared_devices = {"nvidiactl", "nvidia-uvm", "nvidia-uvm-tools"};

// Empty if the path leads nowhere.
fs::path resolve(const fs::path& path) {
  std::error_code ignored;
  return path.is_absolute() ? fs::canonical(path, ignored) : fs::path();
}

class Builder {
 public:
  explicit Builder(const Host& host) : host_(host) {}

  void add(std::initializer_list<std::string> words) {
    view.arguments.insert(view.arguments.end(), words);
  }

  void show_system() {
    for (const char* folder : system_folders) {
      std::error_code not_a_link;
      const fs::path target = fs::read_symlink(folder, not_a_link);
      not_a_link ? show("--ro-bind", folder) : add({"--symlink", target, folder});
    }
    if (const fs::path resolver = resolve("/etc/resolv.conf"); !is_within(resolver, "/etc")) {
      show("--ro-bind", resolver);
    }
    // The cgroups would name other people's work.
    add({"--ro-bind", "/sys", "/sys", "--tmpfs", "/sys/fs/cgroup"});
    add({"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"});
    add({"--dir", inner_folder});
  }

  void show_cards(const std::vector<int>& cards) {
    const fs::path inside = "/dev";
    for (const int card : cards) {
      const std::vector<std::string>& files = host_.devices[card].files;
      if (files.empty()) return;
      for (const std::string& file : files) {
        add({"--dev-bind", host_.device_folder / file, inside / file});
      }
    }
    if (cards.empty()) return;
    for (const char* file : shared_devices) {
      add({"--dev-bind-try", host_.device_folder / file, inside / file});
    }
  }

  void show_mps(const fs::path& folder) {
    add({"--bind", folder / "shm", "/dev/shm", "--bind", folder / "pipes", mps_pipes_inside});
  }

  // False if the work cannot enter the folder, or if showing it would undo the sandbox.
  bool show_own_folder(const fs::path& folder, const char* how = "--bind") {
    const fs::path real = resolve(folder);
    if (real.empty() || real == "/" || access((real / ".").c_str(), X_OK) != 0) return false;
    const std::array<fs::path, 5> closed = {"/proc", "/sys", "/dev", volumes_folder, host_.data};
    if (std::ranges::any_of(closed, [&](auto& one) { return is_within(real, one); })) return false;
    show(how, folder);
    return true;
  }

  void show_storage(const Launch& launch, const Staged& staged) {
    add({"--bind", staged.files, private_folder_inside});
    for (const char* name : {checkpoint_folder, output_folder}) {
      mkdir((staged.files / name).c_str(), 0755);
    }
    if (!launch.scratch.empty()) add({"--bind", launch.scratch, scratch_inside});
    add({"--tmpfs", volumes_folder});
    for (std::size_t i = 0; const Mount& mount : launch.mounts) {
      add({mount.writable ? "--bind" : "--ro-bind", staged.volumes[i++], mount.path});
    }
    // Or what is written to a volume that is not there would go to memory, and be lost.
    add({"--remount-ro", volumes_folder});
    for (std::size_t i = 0; const auto& [name, value] : launch.secret_files) {
      add({"--perms", "0400", "--ro-bind-data", std::to_string(*staged.secrets[i++]),
           fs::path(secrets_folder) / name});
    }
  }

  // Shows `path` under its own name, less the server's data folder if that is inside.
  void show(const char* how, const fs::path& path) {
    const fs::path real = resolve(path);
    if (real.empty()) return;
    add({how, real, path});
    if (is_within(host_.data, real) && !resolve(host_.data).empty()) {
      add({"--tmpfs", path / host_.data.lexically_relative(real)});
    }
  }

  View view;

 private:
  const Host& host_;
};

}  // namespace

std::vector<std::string> view_for_mps(const Host& host, int card, const fs::path& folder) {
  Builder builder(host);
  builder.show_system();
  builder.show("--ro-bind", host.mps_program);
  builder.show_cards({card});
  builder.show_mps(folder);
  builder.add({"--chdir", "/"});
  return std::move(builder.view.arguments);
}

View view_for(const Assignment& assignment, const Account& account, int rank,
              const Staged& staged) {
  const Launch& launch = assignment.launch;
  Builder builder(assignment.host);
  builder.show_system();
  const std::vector<int>& cards = launch.workers[rank].cards;
  builder.show_cards(cards);
  if (!cards.empty() && staged.mps.contains(cards[0])) builder.show_mps(staged.mps.at(cards[0]));

  if (rank == 0) builder.view.notes = launch.notes;

  fs::path start = private_folder_inside;
  if (account.linked) {
    for (const char* folder : name_services) builder.show("--ro-bind", folder);
    for (const std::string& folder : launch.host_folders) builder.show_own_folder(folder);
    builder.show_own_folder(account.home);
    // Falling back to the home would let a command such as `rm *` loose on the wrong files.
    if (const fs::path folder = resolve(launch.folder); builder.show_own_folder(folder)) {
      start = folder;
    } else if (!launch.folder.empty()) {
      builder.view.notes.push_back(fmt::format("{} is not open to this work, so it starts in {}.",
                                               launch.folder, private_folder_inside));
    }
  }
  for (const std::string& folder : launch.programs) {
    if (builder.show_own_folder(folder, "--ro-bind")) continue;
    builder.view.notes.push_back(
        fmt::format("The programs in {} are not open to this work.", folder));
  }
  builder.show_storage(launch, staged);
  builder.add({"--chdir", start});
  return std::move(builder.view);
}

}  // namespace tenure::backends
