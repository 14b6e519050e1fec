#include "base/table.hpp"

#include <algorithm>
#include <cassert>

#include "base/text.hpp"

namespace tenure {

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  std::vector<std::string> titles(columns_.size());
  std::ranges::transform(columns_, titles.begin(), &Column::title);
  if (!std::ranges::all_of(titles, &std::string::empty)) add(std::move(titles));
}

void Table::add(std::vector<std::string> cells) {
  assert(cells.size() == columns_.size());
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string Table::text() const {
  std::vector<std::size_t> widths(columns_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::size_t padding = widths[i] - display_width(row[i]);
      const std::size_t before = columns_[i].align == Align::left ? 0 : padding;
      text.append(before, ' ').append(row[i]).append(padding - before + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace tenure
