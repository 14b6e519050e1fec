#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "backends/backend.hpp"
#include "backends/local/system.hpp"

namespace tenure::backends {

// Appends one attempt's output to its workload's log. Past `limit` it keeps only the last part,
// where the error usually is. A full disk loses output, and never stops the work.
class LogWriter {
 public:
  static Result<LogWriter> open(const fs::path& file, Bytes limit);

  // With a rank, each line begins with it, and two workers never share a line.
  void write(std::string_view bytes, std::optional<int> rank);

  // A line of Tenure's own.
  void note(std::string_view sentence);

  // Writes what was kept from past the limit. Call it after the last `write`.
  void write_tail();
  void sync();

 private:
  LogWriter(Fd file, Bytes limit) : file_(std::move(file)), limit_(limit.value) {}
  void write_capped(std::string_view bytes);
  void append(std::string_view bytes);

  Fd file_;
  std::int64_t limit_;
  std::int64_t offered_ = 0;
  std::string tail_;
  bool file_ends_line_ = true;
  std::optional<int> rank_in_mid_line_;
};

// `file` is relative to the descriptor `folder`. One that does not exist is empty.
Result<LogPiece> read_log_piece(int folder, const fs::path& file, std::int64_t offset,
                                std::int64_t most);

}  // namespace tenure::backends
