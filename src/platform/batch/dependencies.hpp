#pragma once

// What a job waits for.

#include <map>

#include "platform/batch/arrays.hpp"

namespace tenure::platform {

// Slurm's words. `after` is a start, and `aftercorr` the success of the task with the same index.
// `singleton` is the end of its user's earlier jobs of the same name.
enum class Awaited : std::uint8_t { afterok, afternotok, afterany, aftercorr, after, singleton };
BOOST_DESCRIBE_ENUM(Awaited, afterok, afternotok, afterany, aftercorr, after, singleton)

struct Dependency {
  Awaited awaited = Awaited::afterok;
  WorkloadId on;             // if it is an array's id, all of its tasks
  std::optional<int> index;  // or only this one
};
BOOST_DESCRIBE_STRUCT(Dependency, (), (awaited, on, index))

struct Dependencies {
  std::vector<Dependency> each;
  bool any = false;  // one is enough

  [[nodiscard]] bool differ_by_task() const;
};
BOOST_DESCRIBE_STRUCT(Dependencies, (), (each, any))

// "afterok:12:13_4,afterany:14", or with `?` for any one of them. A bare id has the type before it,
// or else `afterany`.
Result<Dependencies> parse_dependencies(std::string_view text);

struct Prospect {
  enum class Is : std::uint8_t { impossible, awaited, met };

  Is is = Is::met;
  std::string reason;              // unless it is met, a sentence
  std::vector<WorkloadId> hinges;  // those whose next change may alter it
};

// Weighs the dependencies of one job or array against the store. What is the same for all of its
// tasks is weighed once, and only the first prospect has the hinges of that.
class Precedents {
 public:
  explicit Precedents(const Transaction& transaction) : transaction_(transaction) {}

  // `own` is the id of the job that waits, or of its array, and `index` its index there.
  // A task that does not exist is `Fault::invalid`.
  Result<Prospect> prospect(const Dependencies& dependencies, WorkloadId own,
                            std::optional<int> index);

 private:
  Result<Prospect> prospect(const Dependency& dependency, WorkloadId own, std::optional<int> index);
  Result<Prospect> as_a_whole(const Dependency& dependency);
  Result<Prospect> singleton(WorkloadId own);
  Result<std::vector<TaskState>> with_stage_outs(std::vector<TaskState> tasks);

  const Transaction& transaction_;
  std::map<WorkloadId, std::vector<TaskState>> arrays_;
  std::map<std::pair<Awaited, WorkloadId>, Prospect> wholes_;
};

}  // namespace tenure::platform
