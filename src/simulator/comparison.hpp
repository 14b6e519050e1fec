#pragma once

// One history, replayed under several sites or presets.

#include "base/json.hpp"
#include "simulator/figures.hpp"

namespace tenure::simulator {

enum class Effect : std::uint8_t { same, gains, loses };
BOOST_DESCRIBE_ENUM(Effect, same, gains, loses)

// A group loses if fewer of its jobs finish, or its mean wait is over a tenth and a minute longer.
Effect effect_on(const Figures& before, const Figures& after);

struct Alternative {
  std::string name;
  Report report;
  std::map<std::string, Effect> effects;  // on each group that the first has too
  std::vector<double> use;  // percent of the GPUs, in equal parts of the measured period
};
BOOST_DESCRIBE_STRUCT(Alternative, (), (name, report, effects, use))

struct Comparison {
  std::string history;  // its file's name
  std::vector<std::string> notes;
  std::vector<Alternative> alternatives;  // the others are held against the first

  void add(std::string name, const Scenario& scenario, const History& played);
};
BOOST_DESCRIBE_STRUCT(Comparison, (), (history, notes, alternatives))

// A row of both the table and the page.
struct Measure {
  std::string_view title;
  std::string_view meaning;
  std::optional<double> (*value)(const Alternative&);
  std::string (*text)(double);
};
std::span<const Measure> measures();

std::string table_of(const Comparison& comparison);
// A page with charts, which loads nothing and has no script.
std::string page_of(const Comparison& comparison);

}  // namespace tenure::simulator
