#pragma once

#include <sys/stat.h>

#include <atomic>

#include "backends/local/system.hpp"

namespace tenure::scratch {

// Copies with this process's rights, several files or parts of one at a time, and keeps modes,
// times, holes, and links of both kinds. It follows no link. Set the umask to 0 first.
//
// A file that is there already is replaced only once its successor is whole.
class Copier {
 public:
  // Any thread may use these. The totals grow as folders are read.
  std::atomic<std::int64_t> bytes = 0;
  std::atomic<std::int64_t> all_bytes = 0;
  std::atomic<std::int64_t> files = 0;
  std::atomic<std::int64_t> all_files = 0;
  std::atomic<bool> is_stopped = false;

  // Whether the originals are about to be destroyed. A mode that keeps one from being read is then
  // changed.
  bool is_final = false;

  // From an open file to `name` in the open folder `into`.
  Result<> copy_file(int file, int into, const std::string& name);

  // All that is in one open folder to another, whose own mode and times stay as they are.
  Result<> copy_contents(int from, int into);
};

// Gives an open folder the mode and times of `original`, if it is this user's to change.
void make_like(int folder, const struct stat& original);

}  // namespace tenure::scratch
