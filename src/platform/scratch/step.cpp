#include "platform/scratch/step.hpp"

#include "base/contains.hpp"
#include "base/rest.hpp"
#include "platform/live.hpp"
#include "platform/log.hpp"
#include "platform/notifications/notify.hpp"
#include "platform/scratch/of_workloads.hpp"
#include "platform/scratch/steering.hpp"
#include "platform/scratch/stock.hpp"
#include "platform/storage/doors.hpp"
#include "scratch/workshop.hpp"

namespace tenure::platform {
namespace {

using namespace std::chrono_literals;
using enum scratch::Phase;
using scratch::Findings;

constexpr int most_tries = 4;  // of a step that does not clean up
constexpr std::size_t most_notes = 10;

// A server that has been taken out of the site would otherwise keep it from ever ending.
Result<> pass_over_retired(const Transaction& transaction, scratch::Layout& layout) {
  std::vector<std::string> servers;
  for (const auto& environment : TRY(scratch_settings(transaction)).environments) {
    servers.insert(servers.end(), environment.servers.begin(), environment.servers.end());
  }
  if (!contains(servers, layout.manager)) layout.manager.clear();
  for (scratch::Disk& disk : layout.disks) {
    if (!contains(servers, disk.server)) disk.server.clear();
  }
  return {};
}

Result<scratch::Order> order_for(const Transaction& transaction, const ScratchRecord& record) {
  const scratch::Phase phase = record.life.phase;
  scratch::Order order{.layout = record.layout,
                       .phase = phase,
                       .owner = record.owner,
                       .clients = record.clients,
                       .job = record.job_folder()};
  if (record.life.is_cleaning_up() && record.trouble)
    TRY(pass_over_retired(transaction, order.layout));
  if (phase == staging_in) order.transfers = record.wish.stage_in;
  if (phase == staging_out) order.transfers = record.wish.stage_out;
  if (record.workload) {
    order.volumes =
        TRY(volumes_for(transaction, *record.workload, order.transfers, phase == staging_out));
  }
  return order;
}

std::string_view failure_of(scratch::Phase phase) {
  if (phase == staging_in) return "Its stage-in failed";
  if (phase == staging_out) return "Its stage-out failed";
  return phase == mounting ? "Its scratch could not be mounted" : "Its scratch could not be built";
}

// A disk with an objection is set aside for an admin, and a job that was to have it waits for
// others.
Result<> heed(const Write& write, ScratchRecord& record, const Findings& findings) {
  std::vector<scratch::Disk> refused = findings.disks;
  std::erase_if(refused, [](const scratch::Disk& disk) { return !disk.objection; });
  TRY(amend_survey(write, [&](Survey& survey) { survey.note(refused); }));
  for (const scratch::Disk& disk : refused) {
    log(fmt::format("{} on {} is set aside: {}.", disk.path, disk.server,
                    disk.objection.value_or("")));
  }
  for (const std::string& note : findings.notes) {
    if (record.notes.size() < most_notes) record.notes.push_back(note);
  }
  if (record.life.phase == checking && !refused.empty()) {
    record.life.phase = waiting;
    record.layout = {record.layout.name};
  } else {
    record.life.succeed();
  }
  return {};
}

class Step {
 public:
  Step(Platform& platform, std::int64_t id, scratch::Phase phase, const std::stop_token& stop)
      : platform_(platform), id_(id), phase_(phase), stop_(stop) {}

  Result<> take() {
    for (int tries = 1;; ++tries) {
      const Result<Findings> outcome = TRY(attempt());
      if (stop_.stop_requested()) return {};
      bool again = false;
      TRY(amend([&](const Write& write, ScratchRecord& record) -> Result<> {
        record.trouble.reset();
        if (outcome) return heed(write, record, *outcome);
        again = record.life.is_cleaning_up() ||
                (outcome.error().fault == Fault::unavailable && tries < most_tries);
        note_failure(record, outcome.error().message, again);
        if (record.life.phase != kept) return {};
        const std::string job = record.workload
                                    ? fmt::format("Workload {}", record.workload->value)
                                    : fmt::format("Slurm's job {}", record.slurm_job.value_or(0));
        return notify(write, write.live.news(), {record.user},
                      {.kind = Occasion::stage_out_failed,
                       .text = fmt::format("{} has results that have not arrived. {}", job,
                                           TRY(shown(write, record)).status),
                       .workload = record.workload});
      }));
      if (!again || !rest(stop_, std::min(1s * tries * tries, 60s))) return {};
    }
  }

 private:
  // The outer error is the store's, and the inner one the step's.
  Result<Result<Findings>> attempt() {
    Result<scratch::Order> order = fail(Fault::conflict, "it has moved on");
    TRY(amend([&](const Write& write, ScratchRecord& record) -> Result<> {
      order = order_for(write, record);
      if (!order && order.error().fault >= Fault::unavailable)
        return std::unexpected(order.error());
      return {};
    }));
    const auto note = [&](const scratch::StagingProgress& progress) {
      std::ignore = amend([&](const Write& /*write*/, ScratchRecord& record) {
        (phase_ == staging_in ? record.stage_in : record.stage_out) = progress;
        return Result<>{};
      });
    };
    return Result<Result<Findings>>(
        std::in_place,
        order ? platform_.workshop()->run(*order, stop_, note) : std::unexpected(order.error()));
  }

  void note_failure(ScratchRecord& record, std::string cause, bool again) const {
    if (cause.ends_with('.')) cause.pop_back();
    log(fmt::format("Scratch {} ({}): {}.", id_, to_word(phase_), cause));
    if (again) {
      record.trouble = std::move(cause);
      return;
    }
    record.failure = fmt::format("{}: {}.", failure_of(phase_), cause);
    record.life.fail();
  }

  Result<> amend(const std::function<Result<>(const Write&, ScratchRecord&)>& change) {
    return write_as(platform_, as_server, [&](const Write& write) -> Result<> {
      ScratchRecord record = TRY(find_scratch(write, id_));
      if (record.life.phase != phase_) return {};
      const std::string before = to_json_text(record);
      TRY(change(write, record));
      return to_json_text(record) == before ? Result<>{} : change_scratch(write, record);
    });
  }

  Platform& platform_;
  const std::int64_t id_;
  const scratch::Phase phase_;
  const std::stop_token& stop_;
};

}  // namespace

Result<> take_step(Platform& platform, std::int64_t id, scratch::Phase phase,
                   const std::stop_token& stop) {
  return Step(platform, id, phase, stop).take();
}

}  // namespace tenure::platform
