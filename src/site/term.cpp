#include "site/term.hpp"

#include <set>

#include "base/text.hpp"
#include "site/checks.hpp"
#include "site/compile.hpp"

namespace tenure::site {
namespace {

constexpr int usual_largest_change = 25;

Result<Time> start_in(int year, const std::string& day) {
  return parse_time(fmt::format("{:04}-{}T00:00:00Z", year, day));
}

}  // namespace

Result<> check_term(const Term& term, const At& at) {
  constexpr int common_year = 2001;
  TRY((at / "starts").at_most(term.starts.size(), most_listed));
  for (std::size_t i = 0; i < term.starts.size(); ++i) {
    if (term.starts[i].size() == 5 && start_in(common_year, term.starts[i])) continue;
    return (at / "starts")[i].fail(
        "{} must be a month and a day that every year has, such as 09-01",
        in_quotes(term.starts[i]));
  }
  if (term.largest_change)
    TRY((at / "largest_change").locate(parse_percent(*term.largest_change, 1)));
  return {};
}

Period term_at(const Term& term, Time time) {
  using namespace std::chrono;
  const int present = static_cast<int>(year_month_day(floor<days>(time)).year());
  std::set<Time> starts;
  for (const std::string& day :
       term.starts.empty() ? std::vector<std::string>{"01-01", "07-01"} : term.starts) {
    for (const int year : {present - 1, present, present + 1})
      starts.insert(start_in(year, day).value());
  }
  const auto next = starts.upper_bound(time);
  return {*std::prev(next), *next};
}

std::optional<int> largest_change_of(const Term& term) {
  if (term.largest_change) return parse_percent(*term.largest_change, 1).value();
  return term.review == Reviewing::automatic ? std::optional(usual_largest_change) : std::nullopt;
}

}  // namespace tenure::site
