#include "backends/local/errands.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include "backends/local/messages.hpp"

namespace tenure::backends {
namespace {

// An answer begins with this, or else with its fault as a letter.
constexpr char succeeded = '+';
constexpr char first_fault = 'a';

}  // namespace

Result<std::unique_ptr<Errands>> Errands::start(const Host& host, int work,
                                                const OtherErrand& other) {
  Ends sockets = TRY(make_socket_pair(SOCK_STREAM));
  const pid_t pid = fork();
  TRY(check(pid, "start the process for errands"));
  if (pid == 0) _exit(run_errands(host, *sockets.theirs, work, other) ? 0 : 1);
  return std::unique_ptr<Errands>(new Errands(pid, std::move(sockets.ours)));
}

Errands::~Errands() {
  shutdown(*socket_, SHUT_WR);
  waitpid(pid_, nullptr, 0);
}

Result<Fd> Errands::send(const Errand& errand) const {
  Ends line = TRY(make_socket_pair(SOCK_STREAM));
  if (const std::scoped_lock lock(sending_); !send_with_fds(*socket_, "", {&line.theirs, 1})) {
    return fail(Fault::unavailable, "The tenure-errands process has ended. Restart the server.");
  }
  line.theirs = Fd();
  TRY(send_message(*line.ours, encode(errand)));
  return std::move(line.ours);
}

Result<Parcel> Errands::hear(int socket) {
  Parcel parcel = TRY(receive_with_fds(socket));
  parcel.text = TRY(decode_answer(std::move(parcel.text)));
  return parcel;
}

Result<Parcel> Errands::run(const Errand& errand, std::stop_token stop) const {
  const Fd line = TRY(send(errand));
  const std::stop_callback hang_up(std::move(stop), [&] { shutdown(*line, SHUT_RDWR); });
  return hear(*line);
}

std::string encode_answer(const Result<std::string>& answer) {
  if (answer) return succeeded + *answer;
  const auto& [fault, message] = answer.error();
  return static_cast<char>(first_fault + std::to_underlying(fault)) + message;
}

Result<std::string> decode_answer(std::string message) {
  const char mark = message[0];
  message.erase(0, 1);
  if (mark == succeeded) return message;
  return std::unexpected(Error{static_cast<Fault>(mark - first_fault), std::move(message)});
}

Result<> answer(int server, const Result<Parcel>& outcome) {
  if (outcome) return send_with_fds(server, encode_answer(outcome->text), outcome->fds);
  return send_with_fds(server, encode_answer(std::unexpected(outcome.error())));
}

}  // namespace tenure::backends
