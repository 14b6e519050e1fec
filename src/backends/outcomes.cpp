#include "backends/outcomes.hpp"

#include <csignal>
#include <cstring>

#include "backends/local/system.hpp"
#include "base/quantity.hpp"

namespace tenure::backends {
namespace {

Outcome by_signal(Ending ending, int signal, std::string reason) {
  return {ending, 128 + signal, signal, false, clock_now(), std::move(reason)};
}

std::string memory_kill(std::string_view victim, Bytes limit) {
  if (!limit) return fmt::format("{} was killed because the machine ran out of memory.", victim);
  return fmt::format("{} was killed for passing its memory limit of {}. Ask for more memory.",
                     victim, to_text(limit));
}

}  // namespace

Outcome without_code(Ending ending, std::string reason) {
  return {.ending = ending,
          .exit_code = 125,
          .noticed = ending == Ending::withdrawn,
          .at = clock_now(),
          .reason = std::move(reason)};
}

Outcome withdrawn() { return without_code(Ending::withdrawn, "It was stopped before it ran."); }

Outcome exited_with(int code) {
  return {.ending = Ending::exited, .exit_code = code, .at = clock_now()};
}

Outcome ended_by(int signal) {
  return by_signal(Ending::signalled, signal,
                   fmt::format("It was ended by signal {} ({}).", signal, strsignal(signal)));
}

Outcome killed_after_grace() {
  return by_signal(Ending::killed, SIGKILL, "It was killed at the end of its grace.");
}

Outcome out_of_memory(Bytes limit) {
  return by_signal(Ending::out_of_memory, SIGKILL, memory_kill("It", limit));
}

Outcome outlived_a_memory_kill(Bytes limit) {
  Outcome outcome = exited_with(0);
  outcome.reason = memory_kill("One of its processes", limit);
  return outcome;
}

}  // namespace tenure::backends
