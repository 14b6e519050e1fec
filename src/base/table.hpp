#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tenure {

enum class Align : std::uint8_t { left, right };

struct Column {
  std::string title;
  Align align = Align::left;
};

// Text in aligned columns, for a terminal. Cells may hold anything that users wrote.
class Table {
 public:
  explicit Table(std::vector<Column> columns);

  // Takes one cell for each column.
  void add(std::vector<std::string> cells);

  // The titles, unless all are empty, then the rows. Each line ends in a newline.
  [[nodiscard]] std::string text() const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace tenure
