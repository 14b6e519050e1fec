#include "api/planning.hpp"

#include "api/subjects.hpp"
#include "platform/planning/forecaster.hpp"
#include "platform/planning/history.hpp"
#include "platform/planning/review.hpp"
#include "platform/storage/doors.hpp"

namespace tenure::api {
namespace {

using platform::MinReview;

constexpr Permission read_views{"views.read"};
constexpr Permission export_history{"history.export"};
constexpr Permission read_review{"review.read"};
constexpr Permission manage_review{"review.manage"};

Result<Forecasts> forecasts(const View& view) {
  Forecasts all;
  for (const auto& [id, start] : TRY(view.forecaster->of_all_waiting(view)))
    all.starts[std::to_string(id.value)] = start;
  return all;
}

Result<MinReview> review(const Read& read) { return platform::min_review(read); }

Result<MinReview> propose(const Steps& steps) {
  TRY(platform::propose_mins(steps));
  return platform::read_as<MinReview>(steps.platform, steps.access, review);
}

Result<Later<MinReview>> apply(const Write& write) {
  TRY(platform::apply_proposal(write));
  return at_once(TRY(review(write)));
}

}  // namespace

Routes planning_routes() {
  return {
      route({"GET", "/api/v1/forecasts", "getForecasts", read_views,
             "When each waiting workload is likely to start"},
            forecasts),
      route({"GET", "/api/v1/history", "exportHistory", export_history,
             "The site and the work that it has run, for a simulation"},
            platform::own_history),
      route({"GET", "/api/v1/review", "getMinReview", read_review,
             "The last proposal of Mins with its replayed effect, and when the next is due"},
            review),
      route({"POST", "/api/v1/review/propose", "proposeMins", manage_review,
             "Make a proposal now, by replaying the site's history"},
            propose),
      route({"POST", "/api/v1/review/apply", "applyProposedMins", manage_review,
             "Give the groups the proposed Mins, all or none"},
            apply),
  };
}

}  // namespace tenure::api
