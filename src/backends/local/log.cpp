#include "backends/local/log.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace tenure::backends {
namespace {

constexpr std::size_t tail_bytes = 65'536;

}  // namespace

Result<LogWriter> LogWriter::open(const fs::path& file, Bytes limit) {
  LogWriter log(TRY(open_file(file, O_RDWR | O_CREAT | O_APPEND)), limit);
  char last = 0;
  const auto size = lseek(*log.file_, 0, SEEK_END);
  if (size > 0 && pread(*log.file_, &last, 1, size - 1) == 1) log.file_ends_line_ = last == '\n';
  return log;
}

void LogWriter::write(std::string_view bytes, std::optional<int> rank) {
  if (!rank) return write_capped(bytes);
  std::string labelled;
  while (!bytes.empty()) {
    const auto line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    if (rank_in_mid_line_ != rank) {
      labelled += fmt::format("{}[{}] ", rank_in_mid_line_ ? "\n" : "", *rank);
    }
    labelled += line;
    rank_in_mid_line_ = line.ends_with('\n') ? std::nullopt : rank;
    bytes.remove_prefix(line.size());
  }
  write_capped(labelled);
}

void LogWriter::note(std::string_view sentence) {
  append(fmt::format("{}[tenure] {}\n", file_ends_line_ ? "" : "\n", sentence));
  rank_in_mid_line_.reset();
}

void LogWriter::write_tail() {
  if (tail_.empty()) return;
  const auto kept = std::min(tail_.size(), tail_bytes);
  note(fmt::format("{} bytes are left out here.", offered_ - limit_ - kept));
  append(std::string_view(tail_).substr(tail_.size() - kept));
  tail_.clear();
}

void LogWriter::sync() { fsync(*file_); }

void LogWriter::write_capped(std::string_view bytes) {
  const std::size_t room = std::clamp<std::int64_t>(limit_ - offered_, 0, std::ssize(bytes));
  offered_ += std::ssize(bytes);
  append(bytes.substr(0, room));
  if (room == bytes.size()) return;

  if (tail_.empty()) {
    note(
        fmt::format("This attempt's log is at its limit of {} bytes. The last {} bytes of its "
                    "output will follow when it ends.",
                    limit_, tail_bytes));
  }
  tail_ += bytes.substr(room);
  if (tail_.size() > 2 * tail_bytes) tail_.erase(0, tail_.size() - tail_bytes);
}

void LogWriter::append(std::string_view bytes) {
  if (!bytes.empty() && write_all(*file_, bytes)) file_ends_line_ = bytes.ends_with('\n');
}

Result<LogPiece> read_log_piece(int folder, const fs::path& file, std::int64_t offset,
                                std::int64_t most) {
  if (offset < 0) return fail(Fault::invalid, "A log has no offset {}: it starts at 0.", offset);
  const Fd log(openat(folder, file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!log && errno == ENOENT) return LogPiece{};
  if (!log) return cannot("open", file.native());

  const std::int64_t size = lseek(*log, 0, SEEK_END);
  offset = std::min(offset, size);
  std::string bytes(std::clamp<std::int64_t>(most, 0, size - offset), '\0');
  const auto count = pread(*log, bytes.data(), bytes.size(), offset);
  TRY(check(count, "read", file.native()));
  bytes.resize(count);
  return LogPiece{std::move(bytes), offset + count, size};
}

}  // namespace tenure::backends
