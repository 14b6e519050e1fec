#include "cli/apps.hpp"

#include "base/contains.hpp"
#include "cli/output.hpp"
#include "cli/subjects.hpp"
#include "platform/apps/passes.hpp"

namespace tenure::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array size_names{"--gpus"sv, "--cpus"sv, "--memory"sv, "--gpu-memory"sv};
constexpr std::array launch_names{
    "--project"sv,     "--model"sv,      "--env"sv,         "--volume"sv,   "--secret"sv,
    "--secret-file"sv, "--pool"sv,       "--queue"sv,       "--tier"sv,     "--urgency"sv,
    "--time-limit"sv,  "--grace"sv,      "--auto-queue"sv,  "--max-wait"sv, "--max-requeues"sv,
    "--dry-run"sv,     "--no-volumes"sv, "--device-class"sv};

void add_submit_options(std::vector<Parameter>& to, std::span<const std::string_view> names) {
  for (const Parameter& option : submit_command().parameters) {
    if (contains(names, std::string_view(option.form).substr(0, option.form.find(' '))))
      to.push_back(option);
  }
}

}  // namespace

std::vector<Parameter> with_launch_options(std::vector<Parameter> own) {
  add_submit_options(own, size_names);
  add_submit_options(own, launch_names);
  own.push_back({"--unprotected", "Take loans: it may start sooner, and may be evicted"});
  own.push_back(json_flag);
  return own;
}

std::vector<Parameter> with_size_options(Parameter subject) {
  std::vector<Parameter> all{std::move(subject)};
  add_submit_options(all, size_names);
  all.push_back(json_flag);
  return all;
}

Result<int> print_link(const Arguments& arguments, const std::string& path) {
  return show(
      arguments, {"POST", path + "/tickets"},
      +[](const platform::Ticket& ticket) { return line(ticket.url); });
}

}  // namespace tenure::cli
