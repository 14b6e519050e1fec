#include "base/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "base/file.hpp"
#include "base/nearest.hpp"
#include "base/source_lines.hpp"
#include "base/text.hpp"

namespace tenure {
namespace {

constexpr std::size_t longest_row = 65'536;
constexpr int last_line_for_header = 20;

std::unexpected<Error> fail_at(int line, std::string_view cause) {
  return SourceLines::fail(line, "", cause);
}

// Gives the rows of a text one by one. libcsv is fed a line at a time, to know where rows begin.
class Rows {
 public:
  Rows(std::string_view text, char separator) : rest_(text) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
    csv_set_space_func(&parser_, [](unsigned char byte) { return byte == ' ' ? 1 : 0; });
  }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows() { csv_free(&parser_); }

  // Moves to the next row that is not blank. False at the end.
  Result<bool> advance() {
    while (!rest_.empty()) {
      TRY(read_row());
      if (!std::ranges::all_of(row_.cells, &std::string::empty)) return true;
    }
    return false;
  }

  CsvRow& row() { return row_; }

 private:
  Result<> read_row() {
    row_.line = lines_read_ + 1;
    row_.cells.clear();
    complete_ = false;
    for (std::size_t bytes = 0; !complete_;) {
      if (rest_.empty()) return fail_at(row_.line, "a quote is opened and never closed");
      const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(line.size());
      rest_.remove_prefix(std::min<std::size_t>(rest_.starts_with("\r\n") ? 2 : 1, rest_.size()));
      ++lines_read_;
      if (bytes == 0 && trimmed(line).empty()) break;
      bytes += line.size() + 1;
      if (bytes > longest_row) {
        return fail_at(row_.line, fmt::format("the row passes the limit of {} bytes; is a quote "
                                              "left open?",
                                              longest_row));
      }
      feed(line);
      feed("\n");
    }
    return {};
  }

  void feed(std::string_view bytes) {
    const auto on_cell = [](void* cell, std::size_t size, void* self) {
      static_cast<Rows*>(self)->row_.cells.emplace_back(trimmed({static_cast<char*>(cell), size}));
    };
    const auto on_row = [](int /*ending*/, void* self) {
      static_cast<Rows*>(self)->complete_ = true;
    };
    csv_parse(&parser_, bytes.data(), bytes.size(), on_cell, on_row, this);
  }

  csv_parser parser_{};
  std::string_view rest_;
  int lines_read_ = 0;
  CsvRow row_;
  bool complete_ = false;
};

std::string column_name(std::string_view title) {
  std::string name = lower_case(title);
  std::ranges::replace_if(name, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return name;
}

struct Header {
  char separator = ',';
  CsvRow row;
  std::ptrdiff_t known = 0;
};

// The header is the first of the early rows that names the most known columns.
Result<Header> find_header(std::string_view text, const CsvColumns& columns) {
  Header best;
  for (const char separator : {',', ';', '\t'}) {
    Rows rows(text, separator);
    while (rows.advance().value_or(false) && rows.row().line <= last_line_for_header) {
      const auto known = std::ranges::count_if(rows.row().cells, [&](const std::string& title) {
        return std::ranges::count(columns.known, column_name(title)) > 0;
      });
      if (known > best.known) best = {separator, rows.row(), known};
    }
  }
  if (best.known > 0) return best;
  return fail_at(1, fmt::format("no header was found; the first row must name the columns, from {}",
                                listed(columns.known, "and")));
}

// For each known column, its position in the file.
using Positions = std::vector<std::optional<std::size_t>>;

Result<Positions> match_columns(const CsvRow& header, const CsvColumns& columns) {
  Positions positions(columns.known.size());
  const auto position_of = [&](auto known) -> auto& {
    return positions[known - columns.known.begin()];
  };
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const std::string& title = header.cells[i];
    const auto known = std::ranges::find(columns.known, column_name(title));
    if (known == columns.known.end()) {
      if (title.empty() || columns.ignore_unknown) continue;
      return fail_at(header.line, unknown_word("column", title, columns.known));
    }
    if (std::exchange(position_of(known), i)) {
      return fail_at(header.line, fmt::format("the column {} is given twice", in_quotes(title)));
    }
  }
  for (const std::string_view name : columns.required) {
    if (!position_of(std::ranges::find(columns.known, name))) {
      return fail_at(header.line, fmt::format("the column '{}' is missing", name));
    }
  }
  return positions;
}

// A short row is refused too: it is how a file that was cut off shows.
Result<> check_width(const CsvRow& row, const CsvRow& header) {
  const auto filled = [](const CsvRow& any) {
    const auto last =
        std::find_if_not(any.cells.rbegin(), any.cells.rend(), std::mem_fn(&std::string::empty));
    return static_cast<std::size_t>(any.cells.rend() - last);
  };
  if (filled(row) <= filled(header) && row.cells.size() >= filled(header)) return {};
  return fail_at(row.line, fmt::format("the row has {} cells, but the header on line {} has {}",
                                       row.cells.size(), header.line, filled(header)));
}

}  // namespace

Result<> read_csv(std::string_view bytes, const CsvColumns& columns,
                  const std::function<Result<>(const CsvRow&)>& take) {
  const std::string text = TRY(decode_text(bytes));
  const Header header = TRY(find_header(text, columns));
  const Positions positions = TRY(match_columns(header.row, columns));

  Rows rows(text, header.separator);
  CsvRow arranged{.cells = std::vector<std::string>(positions.size())};
  while (TRY(rows.advance())) {
    CsvRow& row = rows.row();
    if (row.line <= header.row.line || row.cells == header.row.cells) continue;
    TRY(check_width(row, header.row));
    arranged.line = row.line;
    for (std::size_t i = 0; i < positions.size(); ++i) {
      if (const auto position = positions[i]) arranged.cells[i] = std::move(row.cells[*position]);
    }
    if (const auto taken = take(arranged); !taken) return fail_at(row.line, taken.error().message);
  }
  return {};
}

}  // namespace tenure
