// libFuzzer's entry. PARSER names which is fed; each has its first inputs in seeds/PARSER.
#include <cassert>
#include <cstdlib>

#include "backends/kubernetes/configs/manifest.hpp"
#include "backends/local/inside/step.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/weekly_windows.hpp"
#include "base/yaml.hpp"
#include "platform/rosters/roster.hpp"
#include "platform/scratch/directives.hpp"
#include "platform/slurm/directives.hpp"
#include "simulator/scenario.hpp"
#include "site/compile.hpp"

namespace tenure {
namespace {

// What is read must be read the same once it has been written.
template <class T>
void round_trip(Result<T> (*parse)(std::string_view), std::string_view text) {
  if (const Result<T> value = parse(text)) assert(parse(to_text(*value)) == *value);
}

void quantities(std::string_view text) {
  round_trip(parse_gpus, text);
  round_trip(parse_cpus, text);
  round_trip(parse_bytes, text);
  round_trip(parse_duration, text);
  round_trip(parse_time, text);
}

void windows(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto parsed =
      WeeklyWindows::parse("Europe/Berlin", std::vector<std::string>(lines.begin(), lines.end()));
  if (!parsed) return;
  const Time before_summer_time = parse_time("2026-03-28T12:00:00Z").value();
  if (const auto change = parsed->next_change(before_summer_time)) {
    assert(*change > before_summer_time &&
           parsed->open_at(*change) != parsed->open_at(before_summer_time));
  }
}

void site_file(std::string_view text) {
  const Result<YamlDocument> document = parse_yaml(text);
  if (!document) return;
  if (const auto file = document->as<site::SiteFile>())
    std::ignore = site::compile(*file, document->lines);
}

void slots(std::string_view text) {
  std::ignore = backends::kubernetes::read_manifest(text, "space");
}

void sbatch(std::string_view text) {
  platform::Submission submission;
  submission.script = repaired_utf8(text);
  std::ignore = apply_script(
      submission,
      {.may_submit_to = [](const std::string& /*project*/) -> Result<bool> { return true; }});
}

void srun(std::string_view text) {
  const std::vector<std::string_view> words = split(text, ' ');
  const auto step = backends::plan_step(std::vector<std::string>(words.begin(), words.end()),
                                        {"a", "b", "c"}, {{"TENURE_CARDS", "0,1,2,3"}},
                                        [](backends::Seat seat) { return seat.card == seat.rank; });
  if (!step) return;
  for (const backends::Task& task : step->tasks) {
    for (const int card : task.cards.value_or(backends::Cards{})) assert(card >= 0 && card < 4);
  }
}

void dw(std::string_view text) {
  for (const auto reader : {platform::ReadFor::tenure, platform::ReadFor::slurm})
    std::ignore = read_storage_lines(text, reader);
}

void roster(std::string_view text) { std::ignore = platform::read_roster(text, {}); }

void history(std::string_view text) {
  std::ignore = simulator::scenario_for({"history", std::string(text)}, 64);
}

}  // namespace
}  // namespace tenure

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace tenure;
  static const std::map<std::string_view, void (*)(std::string_view)> parsers{
      {"quantities", quantities}, {"windows", windows}, {"site", site_file}, {"slots", slots},
      {"sbatch", sbatch},         {"srun", srun},       {"dw", dw},          {"roster", roster},
      {"history", history}};
  static const char* const name = std::getenv("PARSER");
  parsers.at(name == nullptr ? "" : name)({bytes, size});
  return 0;
}
