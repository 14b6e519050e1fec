#pragma once

#include <string>

#include "base/amounts.hpp"
#include "base/result.hpp"

namespace tenure {

// The bytes of a file or pipe. It stops reading, and fails, once they pass `limit`.
Result<std::string> read_file(const std::string& path, Bytes limit);

// The same, and unpacked if it is gzipped.
Result<std::string> read_unpacked(const std::string& path, Bytes limit);

// Puts the file's name before an error's message.
template <class T>
Result<T> in_file(const std::string& path, Result<T> result) {
  if (!result) result.error().message.insert(0, path + ": ");
  return result;
}

// Text as UTF-8 with no byte order mark. It may come as UTF-8, or as UTF-16 with such a mark.
// Anything else is refused, with the line at fault.
Result<std::string> decode_text(std::string_view bytes);

}  // namespace tenure
