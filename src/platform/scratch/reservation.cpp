#include "platform/scratch/reservation.hpp"

#include <set>

#include "platform/scratch/stock.hpp"
#include "scratch/allotment.hpp"

namespace tenure::platform {
namespace {

// Ganesha's ids have 16 bits, and a site's own exports have low ones as a rule.
constexpr int first_export_id = 20'000;
constexpr int export_ids = 40'000;
constexpr std::int64_t most_weighed = 200;  // in each pool

class Reserver {
 public:
  explicit Reserver(const Stock& stock) {
    for (const ScratchRecord& record : stock.built) count(record.layout);
  }

  void serve(const ScratchPool& pool, std::vector<ScratchRecord> waiting) {
    if (!pool.is_started || !pool.granularity) return;
    std::vector<scratch::Disk> free = pool.disks({DiskState::free});
    for (ScratchRecord& record : waiting) {
      const std::int64_t wanted = scratch::disks_for(record.wish.capacity, pool.granularity);
      if (wanted > pool.most_for_one()) continue;
      scratch::Layout& layout = record.layout;
      layout.disks = scratch::allot(pool.type, wanted, free, loads_);
      if (layout.disks.empty()) return;
      for (const scratch::Disk& disk : layout.disks) {
        std::erase_if(free, [&](const scratch::Disk& other) { return other.is(disk); });
      }
      layout.method = pool.environment;
      layout.manager = pool.environment.servers.front();
      layout.export_id = unused_export_id(record.id);
      count(layout);
      record.life.succeed();
      due.push_back(std::move(record));
    }
  }

  std::vector<ScratchRecord> due;

 private:
  void count(const scratch::Layout& layout) {
    for (const scratch::Disk& disk : layout.disks) ++loads_[disk.server];
    export_ids_.insert(layout.export_id);
  }

  // An id comes round again as late as it can, since clients may remember it.
  [[nodiscard]] int unused_export_id(std::int64_t seed) const {
    for (;; ++seed) {
      const int id = first_export_id + static_cast<int>(seed % export_ids);
      if (!export_ids_.contains(id)) return id;
    }
  }

  scratch::Loads loads_;
  std::set<int> export_ids_;
};

}  // namespace

Result<std::vector<ScratchRecord>> reservations_due(const Transaction& transaction) {
  const store::Rows pools =
      TRY(transaction.db.query("SELECT DISTINCT pool FROM scratch WHERE phase = 'waiting'", {}));
  if (pools.empty()) return std::vector<ScratchRecord>{};
  const Stock stock = TRY(take_stock(transaction));
  Reserver reserver(stock);
  for (const store::Row& row : pools) {
    std::vector<ScratchRecord> waiting =
        TRY(scratch_where(transaction, "phase = 'waiting' AND pool = $1 ORDER BY id LIMIT $2",
                          {row.text(0), most_weighed}));
    if (const auto pool = stock.pool(row.text(0))) {
      reserver.serve(**pool, std::move(waiting));
      continue;
    }
    for (ScratchRecord& record : waiting) {
      record.failure = fmt::format("Its pool {} has been taken out of the site.", row.text(0));
      record.life.fail();
      reserver.due.push_back(std::move(record));
    }
  }
  return std::move(reserver.due);
}

}  // namespace tenure::platform
