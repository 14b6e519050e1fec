#include "cli/subjects.hpp"

namespace tenure::cli {
namespace {

std::string in_roff(std::string_view text) {
  std::string roff = "\\&";  // so that no line is taken for a request
  for (const char letter : text) {
    switch (letter) {
      case '\\': roff += "\\e"; break;
      case '-': roff += "\\-"; break;
      case '\'': roff += "\\(aq"; break;
      case '`': roff += "\\(ga"; break;
      default: roff += letter;
    }
  }
  return roff;
}

void print_command(const Command& command) {
  fmt::print(".SS {}\n{}.\n", in_roff("tenure " + command.name), in_roff(command.summary));
  for (const auto& [form, help] : command.parameters)
    fmt::print(".TP\n.B {}\n{}\n", in_roff(form), in_roff(help));
  if (command.examples.empty()) return;
  fmt::print(".PP\n.EX\n");
  for (const std::string& example : command.examples) fmt::print("{}\n", in_roff(example));
  fmt::print(".EE\n");
}

Result<int> print_manual(const Arguments& /*none*/) {
  fmt::print(R"(.TH TENURE 1 "" "Tenure {}"
.SH NAME
tenure \- share GPUs between groups: keep a Min, lend what is idle, get it back
.SH SYNOPSIS
.B tenure
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
Most commands ask the server of the last
.BR "tenure login" ,
or that of TENURE_URL and TENURE_TOKEN.
They exit with 1 for an error, and with 2 for wrong usage.
The whole manual is in /usr/share/doc/tenure.
)",
             TENURE_VERSION);
  for (const auto& [heading, commands] : all_subjects()) {
    fmt::print(".SH {}\n", in_roff(heading));
    for (const Command& command : commands) print_command(command);
  }
  return 0;
}

}  // namespace

Command manual_command() {
  return {"manual", "Print the man page", {}, {"tenure manual | man -l -"}, print_manual};
}

}  // namespace tenure::cli
