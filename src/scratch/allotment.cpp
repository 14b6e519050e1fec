#include "scratch/allotment.hpp"

#include <algorithm>

namespace tenure::scratch {
namespace {

using Shelf = std::vector<Disk>;  // those of one server; never empty

std::vector<Shelf> least_loaded_first(std::span<const Disk> disks, Loads loads) {
  std::map<std::string, Shelf> by_server;
  for (const Disk& disk : disks) by_server[disk.server].push_back(disk);
  std::vector<Shelf> shelves;
  shelves.reserve(by_server.size());
  for (auto& [server, shelf] : by_server) shelves.push_back(std::move(shelf));
  std::ranges::sort(shelves, {}, [&](const Shelf& shelf) {
    return std::tuple(loads[shelf.front().server], -std::ssize(shelf), shelf.front().server);
  });
  return shelves;
}

}  // namespace

std::int64_t most_for_one(site::ScratchType type, std::span<const Disk> disks) {
  if (type == site::ScratchType::lustre) return std::ssize(disks);
  std::int64_t most = 0;
  for (const Shelf& shelf : least_loaded_first(disks, {})) most = std::max(most, std::ssize(shelf));
  return most;
}

std::vector<Disk> allot(site::ScratchType type, std::int64_t count, std::span<const Disk> free,
                        const Loads& loads) {
  if (count > most_for_one(type, free)) return {};
  std::vector<Shelf> shelves = least_loaded_first(free, loads);
  if (type == site::ScratchType::nfs) {
    std::erase_if(shelves, [&](const Shelf& shelf) { return std::ssize(shelf) < count; });
    shelves.resize(1);
  }
  std::vector<Disk> chosen;
  for (std::size_t round = 0; std::ssize(chosen) < count; ++round) {
    for (const Shelf& shelf : shelves) {
      if (round < shelf.size() && std::ssize(chosen) < count) chosen.push_back(shelf[round]);
    }
  }
  return chosen;
}

}  // namespace tenure::scratch
