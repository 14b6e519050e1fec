#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace tenure::scratch {

using Words = std::vector<std::string>;

// Its name is `localhost`, or this machine's own.
bool is_this_host(const std::string& host);

// A line from which a POSIX shell takes exactly these words.
std::string for_a_shell(const Words& words);

// Runs commands as root, here or over SSH. Their failures are `Fault::unavailable`.
class Shell {
 public:
  struct Ran {
    bool succeeded = false;
    std::string output;
    std::string complaint;  // if it failed: where, what, and its own words
  };

  // No command is started once `server` has hung up, but none is cut short for that.
  Shell(int server, Duration limit) : server_(server), limit_(limit) {}

  [[nodiscard]] Shell allowing(Duration more) const { return {server_, limit_ + more}; }

  // Fails only if the command gave no answer: it is missing, its host is away, or its time ran out.
  [[nodiscard]] Result<Ran> ask(const std::string& host, const Words& words,
                                std::string_view input = {}) const;

  // Gives its output, and fails if it does.
  [[nodiscard]] Result<std::string> read(const std::string& host, const Words& words) const;
  [[nodiscard]] Result<> run(const std::string& host, const Words& words) const;

  // The same, for one that may say "busy" for a moment after its object was last used.
  [[nodiscard]] Result<> insist(const std::string& host, const Words& words) const;

  [[nodiscard]] Result<> write(const std::string& host, const std::string& file,
                               std::string_view text) const;

 private:
  int server_;
  Duration limit_;
};

// Whether the other end of this socket has been closed.
bool has_hung_up(int socket);

}  // namespace tenure::scratch
