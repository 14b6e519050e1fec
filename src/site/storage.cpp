#include "site/storage.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tenure::site {
namespace {

constexpr std::size_t longest_path = 1024;

Result<> check_folder(std::string_view folder, const At& at) {
  const std::vector<std::string_view> parts = split(folder, '/');
  if (folder.starts_with('/') && !parts.empty() && std::ranges::count(parts, "..") == 0 &&
      folder.size() <= longest_path && printable(folder) == folder) {
    return {};
  }
  return at.fail("{} must be an absolute path such as /data, without '..', of at most {} bytes",
                 in_quotes(folder), longest_path);
}

}  // namespace

Result<> check_storage(const Storage& storage, const At& at) {
  const Names lanes(storage_lanes.begin(), storage_lanes.end());
  for (const StorageLane& lane : storage.lanes) {
    const At here = (at / "lanes")[lane.name];
    TRY(here.known("lane", lane.name, lanes));
    if (lane.folder) TRY(check_folder(*lane.folder, here / "folder"));
    if (!lane.storage_class) continue;
    TRY((here / "storage_class").label(*lane.storage_class));
    if (lane.folder) return here.fail("give a folder or a storage_class, and not both");
  }
  const At folders = at / "host_folders";
  TRY(folders.at_most(storage.host_folders.size(), most_listed));
  for (std::size_t i = 0; i < storage.host_folders.size(); ++i) {
    TRY(check_folder(storage.host_folders[i], folders[i]));
  }
  return {};
}

}  // namespace tenure::site
