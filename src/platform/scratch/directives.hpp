#pragma once

// A script's #DW lines, in DataWarp's spelling.

#include "platform/slurm/script.hpp"
#include "scratch/wish.hpp"

namespace tenure::platform {

struct StorageLines {
  std::optional<scratch::Wish> wish;
  int line = 0;             // of `jobdw`
  std::vector<Note> notes;  // on lines that only look like them
};

enum class ReadFor : std::uint8_t {
  tenure,
  slurm,   // it stops looking for them sooner, and would run the job with no storage
  nobody,  // the site has no scratch, so each is only noted
};

// A path in permanent storage, tidied. `name` is what an error calls it.
Result<std::string> outside_path(std::string_view name, const std::string& path);

// An error names its line.
Result<StorageLines> read_storage_lines(std::string_view script, ReadFor reader);

}  // namespace tenure::platform
