#include "cli/prompt.hpp"

#include <termios.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "base/text.hpp"

namespace tenure::cli {
namespace {

termios usual_terminal{};

void restore_and_die(int signal) {
  ::tcsetattr(STDIN_FILENO, TCSANOW, &usual_terminal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool at_terminal() { return ::isatty(STDIN_FILENO) != 0; }

}  // namespace

Result<std::string> ask(std::string_view what) {
  if (at_terminal()) fmt::print(stderr, "{}: ", what);
  std::string line;
  if (!std::getline(std::cin, line)) {
    return fail(Fault::invalid, "standard input ended before the {}", lower_case(what));
  }
  if (line.ends_with('\r')) line.pop_back();
  if (!is_utf8(line)) return fail(Fault::invalid, "the {} is not in UTF-8", lower_case(what));
  return line;
}

Result<std::string> ask_secret(std::string_view what) {
  if (::tcgetattr(STDIN_FILENO, &usual_terminal) != 0) return ask(what);
  termios quiet = usual_terminal;
  quiet.c_lflag = (quiet.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
  std::signal(SIGINT, restore_and_die);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
  Result<std::string> secret = ask(what);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &usual_terminal);
  return secret;
}

Result<std::string> ask_new_password() {
  std::string password = TRY(ask_secret("New password"));
  if (at_terminal() && TRY(ask_secret("The same again")) != password) {
    return fail(Fault::invalid, "the two passwords differ");
  }
  return password;
}

}  // namespace tenure::cli
