#pragma once

// The site's disks for scratch: what the site file lists, what was found of them, and who has them.

#include "platform/scratch/record.hpp"

namespace tenure::platform {

struct Survey {
  bool enabled = false;              // the server was started with --scratch
  std::vector<std::string> started;  // environments
  std::vector<scratch::Disk> disks;

  // Puts what has been found of these disks in place of what was.
  void note(const std::vector<scratch::Disk>& found);
};
BOOST_DESCRIBE_STRUCT(Survey, (), (enabled, started, disks))

Result<Survey> load_survey(const Transaction& transaction);
Result<> amend_survey(const Transaction& transaction, const std::function<void(Survey&)>& change);

// It has a default pool if it has any: the first, unless it names one.
Result<site::Scratch> scratch_settings(const Transaction& transaction);

enum class DiskState : std::uint8_t { unchecked, free, held, refused };
BOOST_DESCRIBE_ENUM(DiskState, unchecked, free, held, refused)

// A disk group.
struct ScratchPool {
  struct Slot {
    scratch::Disk disk;
    DiskState state = DiskState::unchecked;
    std::int64_t holder = 0;
  };

  std::string name;
  site::ScratchEnvironment environment;
  site::ScratchType type = site::ScratchType::nfs;
  bool is_started = false;
  Bytes granularity;  // zero until its environment has been started once
  std::vector<Slot> slots;

  [[nodiscard]] std::vector<scratch::Disk> disks(std::initializer_list<DiskState> states) const;
  // The most disks that one file system could have, once the others have gone.
  [[nodiscard]] std::int64_t most_for_one() const;
};

struct Stock {
  site::Scratch settings;
  Survey survey;
  std::vector<ScratchRecord> built;
  std::vector<ScratchPool> pools;

  // `Fault::refused` if there is none of this name.
  [[nodiscard]] Result<const ScratchPool*> pool(const std::string& name) const;
};

Result<Stock> take_stock(const Transaction& transaction);

// The wish with its pool, unless it could never be met.
Result<scratch::Wish> granted(const Transaction& transaction, scratch::Wish wish);

}  // namespace tenure::platform
