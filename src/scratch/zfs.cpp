#include "scratch/zfs.hpp"

#include <filesystem>
#include <set>

#include "base/contains.hpp"
#include "base/text.hpp"

namespace tenure::scratch {

Result<> Zpool::create(const Shell& shell) const {
  Words words{"zpool",          "create", "-f",           "-o", "ashift=12", "-o",
              "cachefile=none", "-O",     "canmount=off", "-m", "none",      name};
  words.insert(words.end(), devices.begin(), devices.end());
  return shell.run(server, words);
}

Result<> Zpool::import(const Shell& shell) const {
  if (TRY(is_imported(shell))) return {};
  std::set<std::string> folders;
  for (const std::filesystem::path device : devices) folders.insert(device.parent_path());
  Words words{"zpool", "import", "-f", "-o", "cachefile=none"};
  for (const std::string& folder : folders) words.insert(words.end(), {"-d", folder});
  words.push_back(name);
  return shell.run(server, words);
}

Result<> Zpool::destroy(const Shell& shell) const {
  if (!TRY(is_imported(shell))) return {};
  return shell.insist(server, {"zpool", "destroy", "-f", name});
}

// Asking for it by name would not tell a pool that is gone from a ZFS that does not work.
Result<bool> Zpool::is_imported(const Shell& shell) const {
  const std::string names = TRY(shell.read(server, {"zpool", "list", "-H", "-o", "name"}));
  return contains(split(names, '\n'), name);
}

}  // namespace tenure::scratch
