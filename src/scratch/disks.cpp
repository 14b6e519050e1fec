#include "scratch/disks.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "scratch/parallel.hpp"

namespace tenure::scratch {
namespace {

constexpr std::int64_t slowest_erasure = 20'000'000;  // bytes a second
constexpr const char* mounted_at = "it is mounted at ";

// As lsblk lists them: the disk, and then what is built on it.
struct BlockDevice {
  std::string kname;
  std::int64_t size = 0;
  std::optional<std::string> serial;
  std::optional<std::string> mountpoint;
  std::optional<std::string> partlabel;
};
BOOST_DESCRIBE_STRUCT(BlockDevice, (), (kname, size, serial, mountpoint, partlabel))

struct Listing {
  std::vector<BlockDevice> blockdevices;
};
BOOST_DESCRIBE_STRUCT(Listing, (), (blockdevices))

// `signature` is a type, and perhaps a label. OpenZFS gives a whole disk a partition table.
bool is_own(std::string_view signature, std::span<const BlockDevice> devices,
            std::string_view own) {
  const std::vector<std::string_view> words = split(signature, ' ');
  if (own.empty()) return false;
  if (words[0] == "zfs_member") return words.size() == 1 || words[1].starts_with(own);
  return (words[0] == "gpt" || words[0] == "PMBR") &&
         (devices.size() == 1 || devices[1].partlabel.value_or("").starts_with("zfs"));
}

Result<Disk> examine_one(const Shell& shell, const Disk& known, std::string_view own) {
  Disk disk{known.server, known.path};
  const auto with = [&](std::string objection) {
    disk.objection = std::move(objection);
    return disk;
  };
  const Shell::Ran listed =
      TRY(shell.ask(disk.server, {"lsblk", "--json", "--bytes", "--output",
                                  "KNAME,SIZE,SERIAL,MOUNTPOINT,PARTLABEL", disk.path}));
  const std::vector<BlockDevice> devices =
      listed.succeeded ? TRY(from_json_text<Listing>(listed.output, as_stored)).blockdevices
                       : std::vector<BlockDevice>{};
  if (devices.empty() || devices.front().size == 0) return with("there is no such disk");
  disk.device = devices.front().kname;
  disk.size = Bytes{devices.front().size};
  disk.serial = devices.front().serial.value_or("");
  for (const BlockDevice& device : devices) {
    if (device.mountpoint) return with(mounted_at + printable(*device.mountpoint));
  }
  // A name such as /dev/sdb may pass to another disk at a reboot.
  if (known.size && (known.size != disk.size || known.serial != disk.serial)) {
    disk.size = {};
    return with("it is not the disk that it was when its environment was started");
  }
  const std::string signatures = TRY(shell.read(
      disk.server, {"wipefs", "--no-act", "--noheadings", "--output", "TYPE,LABEL", disk.path}));
  for (const std::string_view signature : split(signatures, '\n')) {
    if (is_own(signature, devices, own)) continue;
    return with(fmt::format("it holds data that is not Tenure's ({})",
                            printable(fmt::to_string(fmt::join(split(signature, ' '), " ")))));
  }
  return disk;
}

// It opens the disk for itself alone, and so fails on one that is in use.
Result<> wipe(const Shell& shell, const Disk& disk) {
  return shell.insist(disk.server, {"wipefs", "--all", disk.path});
}

}  // namespace

Result<std::vector<Disk>> examine(const Shell& shell, const std::vector<Disk>& disks,
                                  std::string_view own) {
  std::vector<Disk> found(disks.size());
  TRY(in_parallel(disks.size(), [&](std::size_t i) -> Result<> {
    found[i] = TRY(examine_one(shell, disks[i], own));
    return {};
  }));
  return found;
}

Result<> wipe_foreign(const Shell& shell, const Disk& disk) {
  const std::string objection = TRY(examine_one(shell, disk, {})).objection.value_or("");
  if (objection.starts_with(mounted_at))
    return fail(Fault::conflict, "{}: {}", disk.path, objection);
  return wipe(shell, disk);
}

Result<std::vector<Disk>> erase(const Shell& shell, const Layout& layout) {
  std::vector<Disk> disks = layout.disks;
  std::erase_if(disks, [](const Disk& disk) { return disk.server.empty(); });
  disks = TRY(examine(shell, disks, layout.name));
  TRY(in_parallel(disks.size(), [&](std::size_t i) -> Result<> {
    const Disk& disk = disks[i];
    if (disk.objection) return {};
    TRY(wipe(shell, disk));
    Words words{"blkdiscard", disk.path};
    if (layout.method.erase != site::Erasure::discard) words.insert(words.begin() + 1, "--zeroout");
    return shell.allowing(Duration{disk.size.value / slowest_erasure}).insist(disk.server, words);
  }));
  return disks;
}

}  // namespace tenure::scratch
