#include "scratch/workshop.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include "backends/local/errands.hpp"
#include "scratch/steps.hpp"

namespace tenure::scratch {
namespace {

// Any number have progress, and the last has findings.
struct Answer {
  std::optional<StagingProgress> progress;
  Findings findings;
};
BOOST_DESCRIBE_STRUCT(Answer, (), (progress, findings))

// Each file system has one byte of the file, so that nothing is left to remove.
Result<Fd> wait_for_turn(const std::string& name) {
  TRY(backends::make_folder(client_folders, 0755));
  Fd file = TRY(backends::open_file(client_folder(".turns"), O_RDWR | O_CREAT, 0600));
  const auto place = static_cast<off_t>(std::hash<std::string>()(name) >> 2U);
  const flock byte{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
  TRY(backends::check(fcntl(*file, F_OFD_SETLKW, &byte), "wait for an earlier step"));
  return file;
}

}  // namespace

Result<Findings> Workshop::run(const Order& order, std::stop_token stop,
                               const std::function<void(const StagingProgress&)>& heed) const {
  const Fd line = TRY(errands_.send({.other = to_json_text(order)}));
  const std::stop_callback hang_up(std::move(stop), [&] { shutdown(*line, SHUT_RDWR); });
  for (;;) {
    auto answer = TRY(from_json_text<Answer>(TRY(backends::Errands::hear(*line)).text));
    if (!answer.progress) return std::move(answer.findings);
    if (heed) heed(*answer.progress);
  }
}

Result<std::string> take_order(const std::string& text, const backends::Host& host, int server) {
  const auto order = TRY(from_json_text<Order>(text));
  // Errors are told apart by their words, and a service's PATH may lack root's programs.
  setenv("LC_ALL", "C", 1);
  const char* path = std::getenv("PATH");
  setenv("PATH", fmt::format("{}:/usr/sbin:/sbin", path != nullptr ? path : "/usr/bin").c_str(), 1);
  const Fd turn = TRY(wait_for_turn(order.layout.name));
  const auto report = [&](const StagingProgress& progress) {
    std::ignore = backends::answer(server, backends::Parcel{to_json_text(Answer{progress})});
  };
  return to_json_text(Answer{.findings = TRY(carry_out(order, host, server, report))});
}

}  // namespace tenure::scratch
