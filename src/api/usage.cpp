#include "api/subjects.hpp"
#include "platform/usage/allowances.hpp"
#include "platform/usage/report.hpp"

namespace tenure::api {
namespace {

using platform::ProjectAllowance;

constexpr Permission read_usage{"usage.read"};
constexpr Permission read_projects{"projects.read"};

Result<Text> csv(const View& view, const platform::UsageQuery& query) {
  return Text{.whole = usage_csv(TRY(usage_report(view, query))),
              .headers = {{"content-disposition", R"(attachment; filename="usage.csv")"}}};
}

Result<std::vector<ProjectAllowance>> allowances(const Read& read) {
  std::vector<ProjectAllowance> visible;
  for (ProjectAllowance& one : TRY(platform::all_allowances(read))) {
    if (TRY(holds(read, read.caller, read_projects, {.project = one.project})))
      visible.push_back(std::move(one));
  }
  return visible;
}

}  // namespace

Routes usage_routes() {
  using platform::filtered;
  return {
      route({"GET", "/api/v1/usage", "getUsage", filtered(read_usage),
             "GPU-, CPU- and storage-hours and cost, by group, project, user or tier"},
            platform::usage_report),
      route({"GET", "/api/v1/usage.csv", "exportUsage", filtered(read_usage),
             "The same, for a spreadsheet", 200, "text/csv"},
            csv),
      route({"GET", "/api/v1/allowances", "listAllowances", filtered(read_projects),
             "What projects may use in this term, and have used"},
            allowances),
  };
}

}  // namespace tenure::api
