// A porter does for a volume in the cluster what the errands' process does on one machine, by the
// same code. A connection cannot carry a descriptor, so a file goes as messages: its pieces, an
// empty one, and then an answer that says whether that was all of it.

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <csignal>

#include "backends/kubernetes/pod/door.hpp"
#include "backends/kubernetes/pod/places.hpp"
#include "backends/kubernetes/pod/roles.hpp"
#include "backends/local/disks.hpp"
#include "backends/local/errands.hpp"
#include "backends/local/local.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::chrono::milliseconds stays_for = std::chrono::minutes{5};
constexpr std::size_t piece_bytes = 512 << 10;

Result<std::string> send_file(int server, int file) {
  for (std::string piece(piece_bytes, '\0');;) {
    const auto count = TEMP_FAILURE_RETRY(read(file, piece.data(), piece.size()));
    const Result<> was_read = check(count, "read the file");
    TRY(send_message(server, std::string_view(piece).substr(0, was_read ? count : 0)));
    TRY(was_read);
    if (count == 0) return "";
  }
}

Result<std::string> receive_file(int server, int file, int errand) {
  Result<> written;
  for (std::string piece; !(piece = TRY(receive_message(server))).empty();) {
    if (written) written = write_all(file, piece);
  }
  if (!written) return fail(Fault::refused, "{}", written.error().message);
  TRY(send_message(errand, ""));
  return TRY(Errands::hear(errand)).text;
}

Result<std::string> see_through(const Errand& errand, const FileErrand& file, int server) {
  Ends line = TRY(make_socket_pair(SOCK_STREAM));
  const pid_t pid = fork();
  TRY(check(pid, "start a process"));
  if (pid == 0) {
    line.ours = Fd();
    const Host host{.first_uid = first_work_uid, .maps_ids = false};
    _exit(answer(*line.theirs, perform(file, host, *line.theirs, errand.account)) ? 0 : 1);
  }
  line.theirs = Fd();
  // The errand gives up when its line closes, which is once the server has.
  std::array<pollfd, 2> watched{{{*line.ours, POLLIN}, {server, POLLRDHUP}}};
  poll(watched.data(), watched.size(), -1);
  if (watched[0].revents == 0) return fail(Fault::conflict, "The server has hung up.");

  const Parcel parcel = TRY(Errands::hear(*line.ours));
  if (parcel.fds.empty()) return parcel.text;
  TRY(send_message(server, encode_answer("")));
  const int opened = *parcel.fds.front();
  return file.verb == FileVerb::read ? send_file(server, opened)
                                     : receive_file(server, opened, *line.ours);
}

Result<> serve(int server, const std::string& token) {
  TRY(hear_greeting(server, token));
  TRY(let_in(server));
  const Errand errand = TRY(decode<Errand>(TRY(receive_message(server))));
  if (!errand.file) return fail(Fault::invalid, "An errand asked for nothing.");
  return send_message(server, encode_answer(see_through(errand, *errand.file, server)));
}

bool has_children() {
  pid_t ended = 0;
  while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) continue;
  return ended == 0;
}

}  // namespace

Result<> run_porter(std::span<const std::string> arguments) {
  TRY(check(chdir(desk_folder), "enter", desk_folder));
  if (!arguments.empty()) {
    const Disk work{arguments.front(), fs::path(lanes_folder) / arguments.front()};
    TRY(check(symlink(path_of(work, {}).c_str(), "workloads"), "link", work.name));
  }
  const std::string token = TRY(read_file(fs::path(plan_folder) / token_file));
  const Fd door = TRY(open_door());
  const Fd notice = watch_signals({SIGTERM});
  std::signal(SIGPIPE, SIG_IGN);
  umask(022);
  for (;;) {
    std::array<pollfd, 2> watched{{{*door, POLLIN}, {*notice, POLLIN}}};
    const int ready = poll(watched.data(), watched.size(), stays_for.count());
    const bool is_busy = has_children();
    if (watched[1].revents != 0 || (ready == 0 && !is_busy)) return {};
    if (watched[0].revents == 0) continue;
    const Fd server(accept(*door, nullptr, nullptr));
    if (fork() == 0) _exit(serve(*server, token) ? 0 : 1);
  }
}

}  // namespace tenure::backends::kubernetes
