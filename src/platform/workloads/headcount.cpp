#include "platform/workloads/headcount.hpp"

namespace tenure::platform {

Result<> Headcount::let_in(const Transaction& transaction, const std::string& user) {
  Count& count = counts_[user];
  // Once a second, so that a flood at the limit does not take the others' time.
  if (count.at_most >= most && count.taken_at != transaction.now) {
    const store::Rows live = TRY(transaction.db.query(
        "SELECT count(*) FROM workloads WHERE ended_at IS NULL AND user_name = $1", {user}));
    count = {live.at(0).integer(0), transaction.now};
  }
  if (count.at_most >= most) {
    return fail(Fault::too_many,
                "{} would have over {} workloads that have not ended, which is the limit", user,
                most);
  }
  ++count.at_most;
  return {};
}

}  // namespace tenure::platform
