#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace tenure::cli {

// Something that a command takes. `form` is how help shows it, and also declares it:
//
//   ID           a required argument       --json          a flag
//   [POOL]       an optional one           -f,--follow     the same, with a short name
//   COMMAND...   one or more, last         --gpus N        an option with a value
//                                          --model NAME... one that may be repeated
struct Parameter {
  std::string form;
  std::string help;
};

// A parameter's form, taken apart.
struct Form {
  std::string names;  // "-f,--follow" or "ID"
  std::string value;  // the word that stands for an option's value
  bool repeats = false;
  bool optional = false;

  explicit Form(std::string_view text) {
    optional = text.starts_with('[');
    if (optional) text = text.substr(1, text.size() - 2);
    repeats = text.ends_with("...");
    if (repeats) text.remove_suffix(3);
    const std::size_t space = text.find(' ');
    names = text.substr(0, space);
    if (space != std::string_view::npos) value = text.substr(space + 1);
  }

  [[nodiscard]] bool is_option() const { return names.starts_with('-'); }
  [[nodiscard]] std::string key() const { return names.substr(names.find(',') + 1); }
};

// What the user gave, by name: "ID", "POOL", "COMMAND", "--follow", "--gpus".
class Arguments {
 public:
  using Given = std::map<std::string, std::vector<std::string>, std::less<>>;
  explicit Arguments(Given given) : given_(std::move(given)) {}

  [[nodiscard]] bool has(std::string_view name) const { return given_.contains(name); }
  [[nodiscard]] std::optional<std::string> find(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name, std::string_view otherwise = "") const;
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;

 private:
  Given given_;
};

struct Command {
  std::string name;  // "list", or "node cordon" for one of a family
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<std::string> examples;  // whole command lines
  // Gives the exit code. An error goes to standard error, and exits with 1. A command that only
  // names a family has none.
  std::function<Result<int>(const Arguments&)> run;
};

// Commands that help shows under one heading. A family comes before its members.
struct Subject {
  std::string heading;
  std::vector<Command> commands;
};

// Runs the command that `words` name (without the program's own name), and gives the exit code.
// Wrong usage exits with 2.
int run(std::span<const Subject> subjects, std::vector<std::string> words);

}  // namespace tenure::cli
