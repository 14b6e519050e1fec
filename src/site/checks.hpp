#pragma once

// Small checks of a file's values, which put the line and the path in their errors.

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/source_lines.hpp"

namespace tenure::site {

inline constexpr std::size_t longest_name = 63;
inline constexpr std::size_t longest_label = 128;
inline constexpr std::size_t most_pools = 256;
inline constexpr std::size_t most_nodes = 100'000;
inline constexpr std::size_t most_devices = 64;  // on one node
inline constexpr std::size_t most_plans = 10'000;
inline constexpr std::size_t most_groups = 10'000;
inline constexpr std::size_t most_projects = 50'000;
inline constexpr std::size_t most_grants = 10'000;
inline constexpr std::size_t most_ancestors = 16;
inline constexpr std::size_t most_listed = 256;  // models or windows

using Names = std::set<std::string, std::less<>>;

template <class Entries>
Names names_of(const Entries& entries) {
  Names names;
  for (const auto& entry : entries) names.insert(entry.name);
  return names;
}

// `groups[vision]`.
std::string entry_path(std::string_view list, std::string_view name);

// A name is letters of any script, digits, `.`, `_` and `-`, and begins with none of those three.
Result<> check_name(std::string_view name);

// A place in a file.
class At {
 public:
  explicit At(const SourceLines& lines, std::string path = {})
      : lines_(&lines), path_(std::move(path)) {}

  At operator/(std::string_view key) const { return At(*lines_, path_to(path_, key)); }
  At operator[](std::string_view name) const { return At(*lines_, entry_path(path_, name)); }
  At operator[](std::size_t index) const { return At(*lines_, path_to(path_, index)); }

  [[nodiscard]] int line() const { return lines_->line_of(path_); }

  template <class... Args>
  [[nodiscard]] std::unexpected<Error> fail(fmt::format_string<Args...> cause,
                                            Args&&... args) const {
    return lines_->fail(path_, fmt::format(cause, std::forward<Args>(args)...));
  }

  // The same result, with this place before any error.
  template <class T>
  Result<T> locate(Result<T> result) const {
    if (!result) result.error().message = fail("{}", result.error().message).error().message;
    return result;
  }

  [[nodiscard]] Result<> within(std::int64_t value, std::int64_t least, std::int64_t most) const;
  [[nodiscard]] Result<> at_most(std::size_t entries, std::size_t most) const;
  [[nodiscard]] Result<> modest(double number) const;  // from 0 to a billion
  [[nodiscard]] Result<> label(std::string_view text) const;
  [[nodiscard]] Result<> labels(const std::vector<std::string>& texts) const;
  [[nodiscard]] Result<> known(std::string_view kind, std::string_view name,
                               const Names& names) const;
  [[nodiscard]] Result<> all_known(std::string_view kind, const std::vector<std::string>& list,
                                   const Names& names) const;

 private:
  const SourceLines* lines_;
  std::string path_;
};

}  // namespace tenure::site
