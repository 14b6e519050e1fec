#include <filesystem>

#include "backends/local/system.hpp"
#include "base/text.hpp"
#include "cli/output.hpp"
#include "cli/saved_login.hpp"
#include "cli/subjects.hpp"

namespace tenure::cli {
namespace {

namespace fs = std::filesystem;

#include "slurm_scripts.inc"

constexpr std::string_view mark = "-- Tenure's ";

constexpr std::string_view slurm_conf = R"(BurstBufferType=burst_buffer/lua
JobSubmitPlugins=lua
)";

// Slurm keeps these in milliseconds in an int, which holds 24 days.
constexpr std::string_view burst_buffer_conf = R"(Directive=DW
StageInTimeout=1209600
StageOutTimeout=1209600
OtherTimeout=3600
)";

std::string for_lua(std::string_view text) {
  std::string quoted = "\"";
  for (const unsigned char byte : text) {
    const bool is_plain = byte >= ' ' && byte != '"' && byte != '\\';
    quoted += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03}", byte);
  }
  return quoted + '"';
}

// Each script begins with lines of the form `local NAME = "VALUE"`.
std::string with_settings(std::string_view script,
                          const std::map<std::string, std::string>& values) {
  std::string text(script);
  for (const auto& [name, value] : values) {
    const std::string start = fmt::format("\nlocal {} = ", name);
    const std::size_t at = text.find(start) + start.size();
    text.replace(at, text.find('\n', at) - at, for_lua(value));
  }
  return text;
}

// A site's own script is left as it is.
Result<> write_script(const fs::path& folder, const std::string& name, const std::string& text) {
  const std::string present = backends::read_file(folder / name).value_or(std::string(mark));
  const fs::path file = folder / (present.starts_with(mark) ? name : "tenure_" + name);
  TRY(backends::replace_durably(file, text));
  fmt::print(stderr, "Wrote {}{}.\n", file.native(),
             file.filename() == name ? "" : fmt::format(". Merge it with the site's own {}", name));
  return {};
}

Result<int> print_config(const Arguments& arguments) {
  const std::optional<std::string> folder = arguments.find("--write");
  const fs::path home = fs::absolute(folder.value_or("/etc/slurm"));
  const Login login = TRY(current_login());
  const std::map<std::string, std::string> settings{{"program", fs::read_symlink("/proc/self/exe")},
                                                    {"url", login.url},
                                                    {"ca_file", login.ca_file},
                                                    {"token_file", home / "tenure.token"}};
  std::map<std::string, std::string> files{
      {"burst_buffer.lua", with_settings(burst_buffer_lua, settings)},
      {"job_submit.lua", with_settings(job_submit_lua, settings)}};
  if (folder) {
    for (const auto& [name, text] : files) TRY(write_script(home, name, text));
  }
  if (arguments.has("--json")) {
    files["slurm.conf"] = slurm_conf;
    files["burst_buffer.conf"] = burst_buffer_conf;
    TRY(print_json(to_json_text(files)));
    return 0;
  }
  fmt::print(
      R"(# Add to slurm.conf:
{}
# Put in burst_buffer.conf, beside it. Never set Flags=TeardownFailure, which loses results.
{}
# {}
# Put a token of a user who holds scratch.for_slurm in {},
# for SlurmUser alone to read, and restart slurmctld.
)",
      slurm_conf, burst_buffer_conf,
      folder ? "burst_buffer.lua and job_submit.lua are in place."
             : "Run this again with --write /etc/slurm, for burst_buffer.lua and job_submit.lua.",
      printable(settings.at("token_file")));
  return 0;
}

}  // namespace

Command slurm_config_command() {
  return {
      "slurm config",
      "Print what to add to Slurm's configuration",
      {{"--write DIR", "Also write the two Lua scripts into the folder of slurm.conf"}, json_flag},
      {"tenure slurm config", "sudo tenure slurm config --write /etc/slurm"},
      print_config};
}

}  // namespace tenure::cli
