#include "base/source_lines.hpp"

#include "base/text.hpp"

namespace tenure {

std::string path_to(std::string_view parent, std::string_view key) {
  return parent.empty() ? std::string(key) : fmt::format("{}.{}", parent, key);
}

std::string path_to(std::string_view parent, std::size_t index) {
  return fmt::format("{}[{}]", parent, index);
}

int SourceLines::line_of(std::string_view path) const {
  while (true) {
    if (const auto found = lines_.find(std::string(path)); found != lines_.end()) {
      return found->second;
    }
    if (path.empty()) return 0;
    const auto last = path.find_last_of(".[");
    path = path.substr(0, last == std::string_view::npos ? 0 : last);
  }
}

std::unexpected<Error> SourceLines::fail(int line, std::string_view path, std::string_view cause) {
  constexpr std::size_t longest_path = 200;
  std::string place = line > 0 ? fmt::format("line {}: ", line) : "";
  if (!path.empty()) place += printable(path.substr(0, longest_path)) + ": ";
  return tenure::fail(Fault::invalid, "{}{}", place, cause);
}

}  // namespace tenure
