#include "base/json_value.hpp"
#include "base/source_lines.hpp"
#include "base/text.hpp"

namespace tenure::codec {

std::string Place::path() const {
  if (parent == nullptr) return {};
  return index ? path_to(parent->path(), *index) : path_to(parent->path(), key);
}

std::unexpected<Error> Place::fail(std::string_view cause) const {
  if (reading->lines != nullptr) return reading->lines->fail(path(), cause);
  return SourceLines::fail(0, path(), cause);
}

std::unexpected<Error> Place::expected(std::string_view kind, const Value& found) const {
  const auto described = [&]() -> std::string {
    switch (found.kind()) {
      case json::kind::null: return "no value";
      case json::kind::array: return "a list";
      case json::kind::object: return "keys with values";
      case json::kind::string: return in_quotes(found.get_string());
      default: return write_json(found);
    }
  };
  return fail(fmt::format("expected {}, but found {}", kind, described()));
}

}  // namespace tenure::codec
