#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "base/result.hpp"

namespace tenure {

// A path names a part of a document: `pools[0].grace`. The whole document's path is empty.
std::string path_to(std::string_view parent, std::string_view key);
std::string path_to(std::string_view parent, std::size_t index);

// Where the parts of a document were written.
class SourceLines {
 public:
  void add(std::string path, int line) { lines_.try_emplace(std::move(path), line); }

  // The line of the part, or else of the nearest part around it; 0 when there is none.
  [[nodiscard]] int line_of(std::string_view path) const;

  // `line 12: pools[0].grace: CAUSE`, without what is not known.
  [[nodiscard]] std::unexpected<Error> fail(std::string_view path, std::string_view cause) const {
    return fail(line_of(path), path, cause);
  }
  static std::unexpected<Error> fail(int line, std::string_view path, std::string_view cause);

 private:
  std::unordered_map<std::string, int> lines_;
};

}  // namespace tenure
