#pragma once

#include <sys/types.h>

#include <mutex>
#include <optional>
#include <stop_token>

#include "backends/local/descriptors.hpp"
#include "backends/local/file_errand.hpp"
#include "backends/local/host.hpp"
#include "backends/local/local.hpp"

// An errand is something that the server cannot do without root, and for which it waits. Each runs
// in a process of its own, which starts as root in `work/`, so none holds up another or a launch.
// Like the launcher, an errand trusts the server no further than to act for some ordinary user.
namespace tenure::backends {

struct Errand {
  std::optional<FileErrand> file;
  std::optional<Account> account;    // only a porter heeds this, as it can look up none
  std::optional<std::string> other;  // for `LocalOptions::other_errand`
};

// The server's side. Any thread may use it.
class Errands {
 public:
  // Forks, so the process must have one thread. `work` is the folder of records.hpp.
  static Result<std::unique_ptr<Errands>> start(const Host& host, int work,
                                                const OtherErrand& other);
  ~Errands();

  // Waits for the errand's answer, or its error.
  [[nodiscard]] Result<Parcel> run(const Errand& errand, std::stop_token stop = {}) const;

  // For one that answers more than once: gives the socket to `hear` it on.
  [[nodiscard]] Result<Fd> send(const Errand& errand) const;
  static Result<Parcel> hear(int socket);

 private:
  Errands(pid_t pid, Fd socket) : pid_(pid), socket_(std::move(socket)) {}

  pid_t pid_;
  Fd socket_;
  mutable std::mutex sending_;
};

// An answer as one message, without its descriptors, and back.
std::string encode_answer(const Result<std::string>& answer);
Result<std::string> decode_answer(std::string message);

// The errand's side. What its function returns is sent in the same way.
Result<> answer(int server, const Result<Parcel>& outcome);

// Takes errands until the server has gone.
Result<> run_errands(const Host& host, int server, int work, const OtherErrand& other);

}  // namespace tenure::backends
