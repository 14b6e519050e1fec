#pragma once

#include <string_view>

#include "base/json_value.hpp"
#include "base/source_lines.hpp"

namespace tenure {

inline constexpr Bytes largest_yaml{std::int64_t{16} << 20};
inline constexpr std::size_t deepest_yaml = 32;
inline constexpr std::size_t most_yaml_values = 2'000'000;  // with aliases expanded

// One YAML (or JSON) document. Every scalar but null is kept as the text that was written, and the
// type that it is read into says what it means: `off`, `no` and `007` are fine names.
struct YamlDocument {
  json::value root;
  SourceLines lines;

  // As `from_json`, with the line in any error.
  template <class T>
  [[nodiscard]] Result<T> as() const {
    return from_json<T>(root, {.scalars_as_text = true, .lines = &lines});
  }
};

// Expands aliases and `<<` merges, and refuses a key that is given twice. An empty document reads
// as an object with no keys.
Result<YamlDocument> parse_yaml(std::string_view bytes);

// The same for any number of documents, as Kubernetes' tools read them: a scalar with no quotes is
// a number or a boolean if it looks like one. Empty documents are left out.
Result<std::vector<YamlDocument>> parse_manifests(std::string_view bytes);

}  // namespace tenure
