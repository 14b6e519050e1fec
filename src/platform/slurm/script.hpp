#pragma once

// A batch script's text, read as sbatch reads it.

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace tenure::platform {

// It reaches its job in one variable, which Linux holds to 128 KiB.
inline constexpr std::size_t longest_script = 128'000;

// One option on an #SBATCH line.
struct Directive {
  int line = 0;
  std::string name;     // in full, without dashes: "cpus-per-task"
  std::string value;    // without its quotes
  std::string written;  // the option alone, as the script spells it: "-c"
};

struct Note {
  int line = 0;
  std::string text;
};

struct Header {
  std::vector<Directive> directives;  // in order; also those that sbatch does not know
  std::vector<Note> notes;            // on lines that only look like directives
};

// The text that runs: with no byte order mark, and with Unix's line ends.
std::string as_run(std::string_view script);

// Text that was copied from a web page may have no-break spaces, which look like any others.
std::string with_plain_spaces(std::string_view text);

// Where a `#` begins a comment. To sbatch it does so within a word too.
enum class Comments : std::uint8_t { anywhere, between_words };

// Split at blanks, with a shell's quotes, and up to a comment.
Result<std::vector<std::string>> words_of(std::string_view line, Comments comments);

// The program on the #! line and its argument, if any. With no such line, bash.
std::vector<std::string> interpreter_of(std::string_view text);

// Takes text from `as_run`. An error names its line.
Result<Header> read_header(std::string_view text);

// For an option that sbatch does not have, the nearest that it has. Else empty.
std::string_view perhaps_meant(std::string_view name);

}  // namespace tenure::platform
