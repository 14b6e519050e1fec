#include "cli/command.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cstdio>

#include "base/nearest.hpp"
#include "http/client.hpp"

namespace tenure::cli {
namespace {

constexpr int wrong_usage = 2;

// Shows each parameter as it was declared, without CLI11's notes on types and counts.
class Help final : public CLI::Formatter {
 public:
  Help() {
    column_width(28);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
  std::string make_option_usage(const CLI::Option* option) const override {
    const std::string& name = option->get_name();
    if (option->get_expected_max() > 1) return "-- " + name + "...";
    return option->get_required() ? name : "[" + name + "]";
  }
};

void declare(CLI::App& app, const Parameter& parameter) {
  const Form form(parameter.form);
  if (form.is_option() && form.value.empty()) {
    app.add_flag(form.names, parameter.help)->disable_flag_override();
    return;
  }
  CLI::Option* option = app.add_option(form.names)->description(parameter.help);
  option->type_name(form.value + (form.repeats && form.is_option() ? "..." : ""));
  if (form.repeats) option->take_all();
  if (form.is_option()) return;
  // The words after `--` never reach CLI11, so `arguments_of` checks that there are some.
  if (form.repeats) option->expected(1, -1)->allow_extra_args();
  option->required(!form.optional && !form.repeats);
}

CLI::App* declare(CLI::App& program, const Command& command, const std::string& heading) {
  const std::size_t space = command.name.find(' ');
  const bool in_family = space != std::string::npos;
  CLI::App* parent = in_family ? program.get_subcommand(command.name.substr(0, space)) : &program;
  CLI::App* app = parent->add_subcommand(command.name.substr(space + 1), command.summary);
  app->group(in_family ? "Commands" : heading);
  for (const Parameter& parameter : command.parameters) declare(*app, parameter);
  std::string footer = command.examples.empty() ? "" : "Examples:";
  for (const std::string& example : command.examples) footer += "\n  " + example;
  app->footer(footer);
  return app;
}

Arguments arguments_of(const CLI::App& app, const Command& command,
                       std::vector<std::string> verbatim) {
  Arguments::Given given;
  for (const Parameter& parameter : command.parameters) {
    const Form form(parameter.form);
    std::vector<std::string> values = app.get_option(form.key())->results();
    if (form.repeats && !form.is_option()) {
      std::ranges::move(std::exchange(verbatim, {}), std::back_inserter(values));
      if (values.empty() && !form.optional) throw CLI::RequiredError(form.key());
    }
    if (!values.empty()) given.emplace(form.key(), std::move(values));
  }
  if (!verbatim.empty()) throw CLI::ExtrasError(verbatim);
  return Arguments(std::move(given));
}

// Removes `--` and what follows it from `words`, and returns the latter.
std::vector<std::string> take_verbatim(std::vector<std::string>& words) {
  const auto mark = std::ranges::find(words, "--");
  if (mark == words.end()) return {};
  std::vector<std::string> verbatim(mark + 1, words.end());
  words.erase(mark, words.end());
  return verbatim;
}

// CLI11 would only say that the word was not expected.
void check_known(const CLI::App& program, const std::vector<std::string>& words) {
  if (words.empty() || words.front().starts_with('-')) return;
  std::vector<std::string> names;
  for (const CLI::App* command : program.get_subcommands({})) names.push_back(command->get_name());
  if (std::ranges::find(names, words.front()) != names.end()) return;
  throw CLI::ParseError(unknown_name("command", words.front(), names), wrong_usage);
}

int exit_code(const Result<int>& outcome) {
  if (!outcome) fmt::print(stderr, "tenure: {}\n", outcome.error().message);
  return outcome.value_or(1);
}

}  // namespace

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? std::nullopt : std::optional(found->second.back());
}

std::string Arguments::text(std::string_view name, std::string_view otherwise) const {
  return find(name).value_or(std::string(otherwise));
}

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? std::vector<std::string>{} : found->second;
}

int run(std::span<const Subject> subjects, std::vector<std::string> words) {
  CLI::App program("Tenure shares GPUs between groups: keep a Min, lend what is idle, get it back.",
                   "tenure");
  program.formatter(std::make_shared<Help>());
  program.require_subcommand(0, 1);
  program.set_version_flag("--version", "tenure " TENURE_VERSION);
  // To declare them all would take a quarter of a short command's time.
  const auto is_of_the_named = [&](const Command& command) {
    return !words.empty() && command.name.substr(0, command.name.find(' ')) == words.front();
  };
  const bool is_named = std::ranges::any_of(subjects, [&](const Subject& one) {
    return std::ranges::any_of(one.commands, is_of_the_named);
  });
  std::map<const CLI::App*, const Command*> commands;
  for (const auto& [heading, members] : subjects) {
    for (const Command& command : members) {
      if (is_named && !is_of_the_named(command)) continue;
      commands[declare(program, command, heading)] = &command;
    }
  }
  program.footer("`tenure COMMAND --help` has each command's options, and examples.");

  const auto chosen = [&] {
    const CLI::App* app = &program;
    while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
    return app;
  };
  try {
    std::vector<std::string> verbatim = take_verbatim(words);
    check_known(program, words);
    std::ranges::reverse(words);  // as CLI11 wants them
    program.parse(words);
    const Command* command = commands[chosen()];
    if (command == nullptr || !command->run) {
      fmt::print(stderr, "{}", program.help());
      return wrong_usage;
    }
    const int code =
        exit_code(command->run(arguments_of(*chosen(), *command, std::move(verbatim))));
    http::await_tunnels();
    return code;
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    const Command* command = commands[chosen()];
    fmt::print(stderr, "tenure: {}\nSee `tenure {}--help`.\n", error.what(),
               command == nullptr ? "" : command->name + " ");
    return wrong_usage;
  }
}

}  // namespace tenure::cli
