#pragma once

// The site file's `term`, by which allowances begin afresh and Mins are reviewed.

#include "base/json.hpp"

namespace tenure::site {

class At;

enum class Reviewing : std::uint8_t { manual, automatic, off };
BOOST_DESCRIBE_ENUM(Reviewing, manual, automatic, off)

struct Term {
  std::vector<std::string> starts;  // days of the year, as `09-01`
  std::optional<Reviewing> review;
  std::optional<std::string> largest_change;  // `25%`
};
BOOST_DESCRIBE_STRUCT(Term, (), (starts, review, largest_change))

// What a project, with those under it, may use in a term.
struct Allowance {
  std::optional<double> gpu_hours;
  std::optional<double> cost;
};
BOOST_DESCRIBE_STRUCT(Allowance, (), (gpu_hours, cost))

struct Period {
  Time from;
  Time until;
};

Result<> check_term(const Term& term, const At& at);

// These take one that has been checked.
Period term_at(const Term& term, Time time);
// An automatic review is always bounded.
std::optional<int> largest_change_of(const Term& term);

}  // namespace tenure::site
