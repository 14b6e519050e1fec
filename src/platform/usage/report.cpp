#include "platform/usage/report.hpp"

#include <array>

#include "backends/backend.hpp"
#include "platform/audit/spreadsheet.hpp"
#include "platform/clock.hpp"
#include "platform/site/machines.hpp"
#include "platform/usage/term.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {
namespace {

using std::chrono::days;

constexpr std::array<std::string_view, 4> key_columns{"group_name", "project", "user_name", "tier"};
constexpr std::array tier_parts{&Usage::guaranteed, &Usage::borrowed, &Usage::spot,
                                &Usage::on_demand};

double as_number(std::int64_t number) { return static_cast<double>(number); }

// Stretches of one name, tier and price: any number within a day, or one that is longer.
struct Bundle {
  std::string name;
  UsageTier tier = UsageTier::storage;
  double price = 0;
  Time from;
  Time until;
  double gpu_hours = 0;
  double cpu_hours = 0;
  double gib_hours = 0;
  std::int64_t starts = 0;
  std::int64_t waited = 0;
};

// `where` takes `more` as $3 and on. Without `by_day`, a bundle's times mean nothing.
Result<std::vector<Bundle>> bundles(const Transaction& transaction, site::Period period,
                                    std::string_view name, bool by_day,
                                    std::string_view where = "1 = 1",
                                    const store::Values& more = {}) {
  store::Values values{stored(period.from), stored(period.until)};
  values.insert(values.end(), more.begin(), more.end());
  const std::string sql = fmt::format(
      "SELECT name, tier, price, min(a), max(z), CAST(sum(gpus * (z - a)) AS BIGINT), "
      "CAST(sum(cpus * (z - a)) AS BIGINT), "
      "CAST(sum(mebibytes * (z - a)) AS BIGINT), count(waited), CAST(coalesce(sum(waited), 0) AS "
      "BIGINT) FROM ("
      "SELECT id, {} AS name, tier, price, gpus, cpus, mebibytes, CASE WHEN began_at >= $1 THEN "
      "waited END AS waited, "
      "CASE WHEN began_at > $1 THEN began_at ELSE $1 END AS a, CASE WHEN ended_at < $2 THEN "
      "ended_at ELSE $2 END AS z "
      "FROM stretches s WHERE (ended_at IS NULL OR ended_at >= $1) AND began_at <= $2 AND {}) AS "
      "clipped "
      "WHERE z > a OR waited IS NOT NULL GROUP BY name, tier, price{}",
      name, where,
      by_day ? ", a / 86400, CASE WHEN z <= (a / 86400 + 1) * 86400 THEN 0 ELSE id END" : "");
  std::vector<Bundle> found;
  for (const store::Row& row : TRY(transaction.db.query(sql, values))) {
    found.push_back({row.text(0), TRY(parse_word<UsageTier>(row.text(1))),
                     as_number(row.integer(2)) / price_units, time_from(row.integer(3)),
                     time_from(row.integer(4)), as_number(row.integer(5)) / 3.6e6,
                     as_number(row.integer(6)) / 3.6e6, as_number(row.integer(7)) / 1024 / 3600,
                     row.integer(8), row.integer(9)});
  }
  return found;
}

class Sums {
 public:
  void add(const std::string& name, const Bundle& bundle, double part = 1,
           bool with_starts = true) {
    Usage& usage = sums_[name];
    usage.gpu_hours += part * bundle.gpu_hours;
    if (bundle.tier != UsageTier::storage)
      usage.*tier_parts.at(std::to_underlying(bundle.tier)) += part * bundle.gpu_hours;
    usage.cpu_hours += part * bundle.cpu_hours;
    usage.storage_gib_hours += part * bundle.gib_hours;
    usage.cost += part * bundle.gpu_hours * bundle.price;
    if (!with_starts || bundle.starts == 0) return;
    usage.starts += bundle.starts;
    usage.mean_wait = Duration{(usage.waited += bundle.waited) / usage.starts};
  }

  [[nodiscard]] std::vector<Usage> rows() const {
    std::vector<Usage> rows;
    for (const auto& [name, sum] : sums_) rows.emplace_back(sum).name = name;
    std::ranges::stable_sort(rows, std::greater{}, &Usage::gpu_hours);
    return rows;
  }

 private:
  std::map<std::string, Usage> sums_;
};

site::Period step_at(UsageStep step, Time time) {
  const std::chrono::sys_days day = std::chrono::floor<days>(time);
  if (step == UsageStep::day) return {day, day + days{1}};
  const std::chrono::year_month_day date(day);
  const auto first = date.year() / date.month() / 1;
  return {std::chrono::sys_days(first), std::chrono::sys_days(first + std::chrono::months{1})};
}

std::vector<UsagePeriod> periods_of(const std::vector<Bundle>& all, UsageStep step) {
  std::map<Time, Sums> sums;
  for (const Bundle& bundle : all) {
    const double length = as_number((bundle.until - bundle.from).count());
    for (Time at = bundle.from; at < bundle.until || at == bundle.from;) {
      const site::Period period = step_at(step, at);
      const double seconds = as_number((std::min(period.until, bundle.until) - at).count());
      sums[period.from].add(bundle.name, bundle, length > 0 ? seconds / length : 1,
                            at == bundle.from);
      at = period.until;
    }
  }
  std::vector<UsagePeriod> periods;
  periods.reserve(sums.size());
  for (const auto& [from, sum] : sums) periods.push_back({from, sum.rows()});
  return periods;
}

// The time before the site's first work was not idle.
void set_against_site(UsageReport& report, const scheduler::Site& site, Time first_use) {
  const double hours = as_number((report.until - std::max(report.from, first_use)).count()) / 3600;
  const auto percent_of = [&](double gpu_hours, MilliGpu gpus) -> std::optional<double> {
    if (!gpus || hours <= 0) return std::nullopt;
    return 100 * gpu_hours / hours / (as_number(gpus.value) / one_gpu.value);
  };
  MilliGpu all;
  for (const scheduler::Pool& pool : site.pools) all += capacity_of(pool).gpus;
  report.utilisation = percent_of(report.total.gpu_hours, all);
  if (report.by != UsageKey::group) return;
  std::vector<double> figures;
  for (const scheduler::Group& group : site.groups) {
    MilliGpu min;
    for (const scheduler::Budget& budget : group.budgets) min += budget.min.gpus;
    const auto row = std::ranges::find(report.rows, group.name, &Usage::name);
    const std::optional<double> of_min =
        percent_of(row == report.rows.end() ? 0 : row->gpu_hours, min);
    if (row != report.rows.end()) row->of_min = of_min;
    if (of_min) figures.push_back(*of_min);
  }
  if (!figures.empty()) report.spread = std::ranges::max(figures) - std::ranges::min(figures);
}

}  // namespace

Result<UsageReport> usage_report(const View& view, const UsageQuery& query) {
  UsageReport report{query.from.value_or(term_at(TRY(term_settings(view)), view.now).from),
                     std::min(query.until.value_or(view.now), view.now),
                     query.by.value_or(UsageKey::group)};
  if (report.from > report.until) {
    return fail(Fault::invalid, "from is {}, which is after {}", to_text(report.from),
                to_text(report.until));
  }
  const std::string where =
      "$4 IN ('', group_name) AND $5 IN ('', project) AND $6 IN ('', user_name) AND " +
      TRY(within_reach(view, view.caller, view.access.permission,
                       {"s.project", "s.group_name", "s.pool", "s.user_name"}, "$3"));
  const std::vector<Bundle> all =
      TRY(bundles(view, {report.from, report.until}, key_columns.at(std::to_underlying(report.by)),
                  query.per.has_value(), where,
                  {view.caller.name, query.group.value_or(""), query.project.value_or(""),
                   query.user.value_or("")}));
  Sums by_name;
  Sums in_all;
  for (const Bundle& bundle : all) {
    by_name.add(bundle.name, bundle);
    in_all.add("", bundle);
  }
  report.rows = by_name.rows();
  if (!all.empty()) report.total = in_all.rows().front();
  if (query.per) report.periods = periods_of(all, *query.per);
  report.simulated = is_simulated(*view.backend.inventory());
  if (!query.group && !query.project && !query.user &&
      TRY(holds(view, view.caller, {view.access.permission.name}))) {
    const store::Rows first =
        TRY(view.db.query("SELECT began_at FROM stretches ORDER BY id LIMIT 1", {}));
    set_against_site(report, view.scheduler.site(),
                     time_from(first.empty() ? 0 : first[0].integer(0)));
  }
  return report;
}

std::string usage_csv(const UsageReport& report) {
  std::string text =
      std::string(byte_order_mark) +
      csv_line(std::vector<std::string>{
          "from", std::string(to_word(report.by)), "gpu_hours", "guaranteed", "borrowed", "spot",
          "on_demand", "cpu_hours", "storage_gib_hours", "cost", "starts", "mean_wait_seconds"});
  for (const auto& [from, rows] : report.periods.empty()
                                      ? std::vector{UsagePeriod{report.from, report.rows}}
                                      : report.periods) {
    for (const Usage& row : rows) {
      std::vector<std::string> cells{to_text(from), row.name};
      for (const double figure : {row.gpu_hours, row.guaranteed, row.borrowed, row.spot,
                                  row.on_demand, row.cpu_hours, row.storage_gib_hours, row.cost}) {
        cells.push_back(fmt::format("{:.4f}", figure));
      }
      cells.insert(cells.end(), {std::to_string(row.starts),
                                 row.mean_wait ? std::to_string(row.mean_wait->count()) : ""});
      text += csv_line(cells);
    }
  }
  return text;
}

Result<std::vector<Usage>> usage_of_projects(const Transaction& transaction, Time from) {
  Sums sums;
  for (const Bundle& bundle : TRY(bundles(transaction, {from, transaction.now}, "project", false)))
    sums.add(bundle.name, bundle);
  return sums.rows();
}

Result<std::vector<UsageCount>> usage_counts(const Transaction& transaction) {
  // No name has a slash.
  std::map<std::pair<std::string, UsageTier>, Sums> sums;
  for (const Bundle& bundle :
       TRY(bundles(transaction, {Time{}, transaction.now},
                   "group_name || '/' || project || '/' || user_name", false))) {
    sums[{bundle.name, bundle.tier}].add("", bundle);
  }
  std::vector<UsageCount> counts;
  for (const auto& [key, sum] : sums) {
    const auto& [path, tier] = key;
    const std::size_t first = path.find('/');
    const std::size_t second = path.find('/', first + 1);
    counts.push_back({path.substr(0, first), path.substr(first + 1, second - first - 1),
                      path.substr(second + 1), tier, sum.rows().front()});
  }
  return counts;
}

}  // namespace tenure::platform
