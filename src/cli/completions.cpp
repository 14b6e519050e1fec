#include "cli/subjects.hpp"

namespace tenure::cli {
namespace {

// What may follow each command, or `tenure` alone.
std::map<std::string, std::vector<std::string>> words_after() {
  std::map<std::string, std::vector<std::string>> words;
  for (const Subject& subject : all_subjects()) {
    for (const Command& command : subject.commands) {
      const std::size_t space = command.name.find(' ');
      words[space == std::string::npos ? "" : command.name.substr(0, space)].push_back(
          command.name.substr(space + 1));
      words[command.name].emplace_back("--help");
      for (const Parameter& parameter : command.parameters) {
        if (const Form form(parameter.form); form.is_option())
          words[command.name].push_back(form.key());
      }
    }
  }
  return words;
}

// Where nothing matches, the shell offers files.
void print_for_bash() {
  fmt::print("_tenure() {{\n  local words command= at\n  local -A after=(\n");
  for (const auto& [command, words] : words_after())
    fmt::print("    ['/{}']='{}'\n", command, fmt::join(words, " "));
  fmt::print("{}", R"sh(  )
  for ((at = 1; at < COMP_CWORD; at++)); do
    [[ ${COMP_WORDS[at]} != -- ]] || return 0
    [[ ${COMP_WORDS[at]} != [a-z]*([a-z-]) || ! ${after[/${command:+$command }${COMP_WORDS[at]}]} ]] ||
      command=${command:+$command }${COMP_WORDS[at]}
  done
  words=${after[/$command]}
  [[ ${COMP_WORDS[COMP_CWORD]} == -* ]] || words=$(tr ' ' '\n' <<<"$words" | grep -v '^-')
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}")
}
complete -o default -F _tenure tenure
)sh");
}

void print_for_fish() {
  for (const auto& [command, words] : words_after()) {
    std::string when =
        command.empty() ? "__fish_use_subcommand" : "__fish_seen_subcommand_from " + command;
    if (const std::size_t space = command.find(' '); space != std::string::npos) {
      when.insert(when.rfind(' '), "; and __fish_seen_subcommand_from");
    }
    for (const std::string& word : words) {
      fmt::print("complete -c tenure -n '{}' {}\n", when,
                 word.starts_with("--") ? "-l " + word.substr(2) : "-f -a " + word);
    }
  }
}

Result<int> print_completions(const Arguments& arguments) {
  const std::string shell = arguments.text("SHELL");
  if (shell != "bash" && shell != "fish") return fail(Fault::invalid, "SHELL must be bash or fish");
  shell == "bash" ? print_for_bash() : print_for_fish();
  return 0;
}

}  // namespace

Command completions_command() {
  return {"completions",
          "Print a script with which a shell completes commands and options",
          {{"SHELL", "bash or fish"}},
          {"source <(tenure completions bash)"},
          print_completions};
}

}  // namespace tenure::cli
