#include "cli/replays.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>

#include "base/file.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "simulator/histories/replay.hpp"

namespace tenure::cli {

Result<simulator::Source> read_source(const std::string& path, Bytes limit) {
  std::string bytes = TRY(read_unpacked(path, limit));
  return simulator::Source{printable(path), std::move(bytes)};
}

Result<simulator::Scenario> read_replay(const Arguments& arguments,
                                        const std::optional<std::string>& site,
                                        const std::optional<std::string>& trace,
                                        std::optional<scheduler::Preset> lending) {
  std::optional<std::int64_t> gpus;
  TRY(read_option(arguments, "--gpus", gpus));
  if (gpus && (site || *gpus < 1 || *gpus > simulator::most_made_gpus)) {
    return fail(Fault::invalid,
                "--gpus takes a number from 1 to {}, and no site file, which has its own nodes",
                simulator::most_made_gpus);
  }
  if (!site && !trace)
    return fail(Fault::invalid, "name a site file, or give a history with --trace");
  std::optional<simulator::Source> history;
  if (trace) history = TRY(read_source(*trace, simulator::largest_trace));
  if (!site) return simulator::scenario_for(*history, gpus, lending);
  return read_scenario(TRY(read_source(*site, largest_yaml)), history, lending);
}

Result<scheduler::Preset> read_preset(std::string_view word) {
  return in_file("--lending", parse_word<scheduler::Preset>(word));
}

Result<> check_output(const Arguments& arguments, std::string_view option,
                      const std::vector<std::string>& inputs) {
  const std::string path = arguments.text(option);
  for (const std::string& input : inputs) {
    if (std::error_code absent; std::filesystem::equivalent(path, input, absent)) {
      return fail(Fault::invalid, "{} would overwrite {}, which is an input", option,
                  printable(path));
    }
  }
  return {};
}

Result<> write_output(const std::string& path, std::string_view text) {
  std::ofstream file(path);
  file << text;
  file.close();
  if (file) return {};
  return fail(Fault::invalid, "cannot write {}: {}", printable(path),
              std::generic_category().message(errno));
}

void print_assumptions(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "{}", line(note));
}

}  // namespace tenure::cli
