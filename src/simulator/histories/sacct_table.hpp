#pragma once

// The ways in which sacct lays out a table: with any delimiter, or in columns of fixed width.

#include <functional>
#include <span>

#include "simulator/histories/past.hpp"

namespace tenure::simulator {

class SacctTable {
 public:
  using Cells = std::vector<std::string>;

  // Empty if none of the first lines is a header that names JobID.
  static std::optional<SacctTable> find(std::span<const std::string_view> lines);

  [[nodiscard]] std::size_t header_line() const { return header_line_; }  // from 0
  // `name` is in lower case.
  [[nodiscard]] std::optional<std::size_t> column(std::string_view name) const;
  [[nodiscard]] std::span<const std::string> names() const { return names_; }

  // The header again, the rule under it, or a line that has no columns, such as a prompt.
  [[nodiscard]] bool is_furniture(std::string_view line) const;

  // Each way of reading a row. There are several if a text in it has the delimiter, which sacct
  // does not quote, and none if cells are missing.
  [[nodiscard]] std::vector<Cells> readings_of(std::string_view line) const;

 private:
  [[nodiscard]] Cells cells_of(std::string_view line) const;

  std::size_t header_line_ = 0;
  std::string header_;
  std::string delimiter_;                                   // empty for fixed widths
  std::vector<std::pair<std::size_t, std::size_t>> spans_;  // for those
  std::vector<std::string> names_;
};

}  // namespace tenure::simulator
