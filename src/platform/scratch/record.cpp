#include "platform/scratch/record.hpp"

#include "platform/identity/secrets.hpp"

namespace tenure::platform {

std::string ScratchRecord::job_folder() const {
  return workload ? fmt::format("job-{}", workload->value)
                  : folder_of_slurm_job(slurm_job.value_or(0));
}

// The name is random, since a restored database or a second site may share the servers.
Result<ScratchRecord> add_scratch(const Transaction& transaction, ScratchRecord record) {
  std::string& name = record.layout.name;
  do {
    name = "t" + TRY(random_secret(4)).substr(1);
  } while (!TRY(scratch_where(transaction, "name = $1", {name})).empty());
  record.asked_at = transaction.now;
  const store::Rows made = TRY(transaction.db.query(
      "INSERT INTO scratch (id, name, phase, pool, workload_id, slurm_job, user_name, record) "
      "SELECT coalesce(max(id), 0) + 1, $1, '', $2, $3, $4, $5, '' FROM scratch RETURNING id",
      {name, record.wish.pool,
       record.workload ? store::Value{record.workload->value} : store::Value{},
       record.slurm_job ? store::Value{*record.slurm_job} : store::Value{}, record.user}));
  record.id = made.at(0).integer(0);
  TRY(save_scratch(transaction, record));
  return record;
}

Result<> save_scratch(const Transaction& transaction, ScratchRecord& record) {
  if (record.life.phase == scratch::Phase::destroyed && !record.ended_at) {
    record.ended_at = transaction.now;
  }
  return transaction.db.execute(
      "UPDATE scratch SET phase = $2, counted_by_slurm = $3, record = $4 WHERE id = $1",
      {record.id, std::string(to_word(record.life.phase)),
       std::int64_t{record.counted_by_slurm ? 1 : 0}, to_json_text(record)});
}

Result<ScratchRecord> find_scratch(const Transaction& transaction, std::int64_t id) {
  std::vector<ScratchRecord> found = TRY(scratch_where(transaction, "id = $1", {id}));
  if (found.empty()) return fail(Fault::not_found, "there is no scratch {}", id);
  return std::move(found.front());
}

Result<std::vector<ScratchRecord>> scratch_where(const Transaction& transaction,
                                                 std::string_view condition,
                                                 const store::Values& values) {
  return query_records<ScratchRecord>(
      transaction, fmt::format("SELECT record FROM scratch WHERE {}", condition), values);
}

// A list, unlike NOT IN, lets the database pass over the destroyed ones.
Result<std::vector<ScratchRecord>> built_scratch(const Transaction& transaction) {
  std::vector<std::string_view> phases;
  for (auto phase = std::to_underlying(scratch::Phase::checking);
       phase < std::to_underlying(scratch::Phase::destroyed); ++phase) {
    phases.push_back(to_word(static_cast<scratch::Phase>(phase)));
  }
  return scratch_where(transaction,
                       fmt::format("phase IN ('{}') ORDER BY id + 0", fmt::join(phases, "', '")));
}

}  // namespace tenure::platform
