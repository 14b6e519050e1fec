#include <unistd.h>

#include <filesystem>

#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/replays.hpp"
#include "cli/subjects.hpp"
#include "simulator/comparison.hpp"
#include "simulator/simulate.hpp"

namespace tenure::cli {
namespace {

constexpr std::size_t most_alternatives = 12;

struct Choice {
  std::string name;
  std::optional<std::string> site;
  std::optional<scheduler::Preset> lending;
};

Result<std::vector<Choice>> choices_in(const Arguments& arguments) {
  const std::vector<std::string> files = arguments.all("--site");
  std::vector<std::optional<std::string>> sites(files.begin(), files.end());
  if (sites.empty()) sites.emplace_back();
  std::vector<std::string> words;
  for (const std::string& given : arguments.all("--lending")) {
    for (const std::string_view word : split(given, ',')) words.emplace_back(word);
  }
  if (words.empty())
    words = sites.size() == 1 ? std::vector<std::string>{"off", "cautious", "open"}
                              : std::vector<std::string>{""};
  std::vector<Choice> choices;
  for (const std::optional<std::string>& site : sites) {
    for (const std::string& word : words) {
      const std::string file = sites.size() > 1 ? printable(site.value_or("")) : "";
      choices.push_back({std::string(trimmed(file + " " + word)), site});
      if (!word.empty()) choices.back().lending = TRY(read_preset(word));
    }
  }
  if (choices.size() <= most_alternatives) return choices;
  return fail(Fault::invalid, "that makes {} replays, and a report has {} at most", choices.size(),
              most_alternatives);
}

// It draws only on a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (shown_ >= 0) std::fputs("\r\033[K", stderr);
  }

  void show(double part, std::string_view name) {
    constexpr int width = 30;
    const int percent = static_cast<int>(100 * part);
    if (!is_terminal_ || std::exchange(shown_, percent) == percent) return;
    fmt::print(stderr, "\r[{:<{}}] {:3}% {}\033[K", std::string(percent * width / 100, '#'), width,
               percent, name.substr(0, 40));
  }

 private:
  const bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  int shown_ = -1;
};

Result<simulator::Comparison> compared(const Arguments& arguments) {
  const std::string history = arguments.text("HISTORY");
  const std::vector<Choice> choices = TRY(choices_in(arguments));
  simulator::Comparison comparison{printable(std::filesystem::path(history).filename().native())};
  ProgressBar bar;
  for (double done = 0; const Choice& choice : choices) {
    const simulator::Scenario scenario =
        TRY(read_replay(arguments, choice.site, history, choice.lending));
    const auto watch = [&](const scheduler::Scheduler& /*scheduler*/, std::size_t arrived) {
      const double part =
          static_cast<double>(arrived) / static_cast<double>(scenario.jobs.size() + 1);
      bar.show((done + part) / static_cast<double>(choices.size()), choice.name);
    };
    comparison.add(choice.name, scenario, TRY(simulate(scenario, {}, watch)));
    if (done++ == 0) comparison.notes = scenario.notes;
  }
  return comparison;
}

Result<int> compare(const Arguments& arguments) {
  std::vector<std::string> inputs = arguments.all("--site");
  inputs.push_back(arguments.text("HISTORY"));
  TRY(check_output(arguments, "--report", inputs));
  const simulator::Comparison comparison = TRY(compared(arguments));
  print_assumptions(comparison.notes);
  fmt::print("{}", arguments.has("--json") ? to_json_text(comparison, Layout::indented) + "\n"
                                           : table_of(comparison));
  const std::string report = arguments.text("--report", "tenure-report.html");
  TRY(write_output(report, page_of(comparison)));
  fmt::print(stderr, "{}", line("The report is in " + report));
  return 0;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Replay a history under several presets or site files, and write a report",
          {{"HISTORY", "Output of sacct, a log in the Standard Workload Format, or a trace"},
           gpus_option,
           {"--site FILE...", "A site file with nodes"},
           {"--lending PRESET...",
            "off, cautious or open (default: all three, or each site file's own)"},
           {"--report HTML", "Where to write it (default: tenure-report.html)"},
           json_flag},
          {"tenure compare sacct.txt --gpus 256",
           "tenure compare jobs.csv --site today.yaml --site next.yaml --report next.html"},
          compare};
}

}  // namespace tenure::cli
