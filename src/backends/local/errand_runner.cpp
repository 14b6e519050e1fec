#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include <csignal>

#include "backends/local/errands.hpp"
#include "backends/local/messages.hpp"

namespace tenure::backends {
namespace {

Result<Parcel> perform(const Host& host, int server, const OtherErrand& other) {
  const Errand errand = TRY(decode<Errand>(TRY(receive_message(server))));
  if (errand.file) return perform(*errand.file, host, server);
  if (errand.other && other) return Parcel{TRY(other(*errand.other, host, server))};
  return fail(Fault::internal, "An errand asked for nothing.");
}

}  // namespace

Result<> run_errands(const Host& host, int server, int work, const OtherErrand& other) {
  TRY(check(fchdir(work), "enter the work folder"));
  const Fd nothing = TRY(open_file("/dev/null", O_RDWR));
  constexpr int server_fd = 3;
  TRY(start_afresh({*nothing, *nothing, *nothing, server}));
  prctl(PR_SET_NAME, "tenure-errands");
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ, SIGCHLD}) {
    std::signal(number, SIG_IGN);
  }
  umask(022);
  for (;;) {
    const Parcel request = TRY(receive_with_fds(server_fd));
    if (request.fds.empty() || fork() != 0) continue;
    close(server_fd);
    for (const int number : {SIGTERM, SIGCHLD}) std::signal(number, SIG_DFL);
    const int line = *request.fds.front();
    _exit(answer(line, perform(host, line, other)) ? 0 : 1);
  }
}

}  // namespace tenure::backends
