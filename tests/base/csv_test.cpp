#include "base/csv.hpp"

#include <gmock/gmock.h>

#include <array>
#include <random>

namespace tenure {
namespace {

constexpr std::array<std::string_view, 2> known{"name", "gpu_memory"};
const CsvColumns columns{known, std::span(known).first(1)};

// `LINE:name/gpu_memory` for each row, or the error.
std::string rows_of(std::string_view text) {
  std::string rows;
  const auto read = read_csv(text, columns, [&](const CsvRow& row) -> Result<> {
    if (row.cells[0] == "bad") return fail(Fault::invalid, "a bad name");
    rows += fmt::format("{}:{}/{} ", row.line, row.cells[0], row.cells[1]);
    return {};
  });
  return read ? rows : read.error().message;
}

TEST(Csv, ReadsTablesAsPeopleSaveThem) {
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"plain", "name,gpu_memory\na,1\nb,", "2:a/1 3:b/ "},
      {"Windows", "\uFEFFname,gpu_memory\r\na,1\r\n", "2:a/1 "},
      {"old Mac", "name,gpu_memory\ra,1\r", "2:a/1 "},
      {"semicolons", "name;gpu_memory\na,b;1\n", "2:a,b/1 "},
      {"tabs", "name\tgpu_memory\n\t1\n", "2:/1 "},
      {"order, case and spaces", " GPU Memory , Name\n 1 , a \n", "2:a/1 "},
      {"title and blank rows", "Jobs, by name\n\nname,gpu_memory\n,\n\na,1\n", "6:a/1 "},
      {"empty columns", "name,gpu_memory,,\na,1,,\nb,2", "2:a/1 3:b/2 "},
      {"two files joined", "name\na\nname\nb", "2:a/ 4:b/ "},
      {"quotes", "name,gpu_memory\n\"a,\n\n\"\"b\",1\nc,2", "2:a,\n\n\"b/1 5:c/2 "},
  };
  for (const auto& [name, text, rows] : cases) EXPECT_EQ(rows_of(text), rows) << name;
}

TEST(Csv, NamesTheLineAtFault) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "line 1: no header was found"},
      {"name,gpu_memroy\n", "line 1: unknown column 'gpu_memroy'; did you mean 'gpu_memory'?"},
      {"\nname,Name\n", "line 2: the column 'Name' is given twice"},
      {"gpu_memory\n", "line 1: the column 'name' is missing"},
      {"name,gpu_memory\na,0,5\n", "line 2: the row has 3 cells, but the header on line 1 has 2"},
      {"name,gpu_memory\na\n", "line 2: the row has 1 cells"},
      {"name\na\n\"b\nc\n", "line 3: a quote is opened and never closed"},
      {"name\n\nbad\n", "line 3: a bad name"},
      {"name\ncaf\xE9\n", "line 2: this is not UTF-8"},
      {"name\n" + std::string(70'000, 'a'), "line 2: the row passes the limit of 65536 bytes"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_THAT(rows_of(text), testing::StartsWith(message));
}

TEST(Csv, AnyQuotedCellComesBack) {
  constexpr std::string_view letters = "a,;\t\n\" ";
  std::mt19937 random(1);
  for (int i = 0; i < 1000; ++i) {
    std::string cell;
    std::string escaped;
    for (auto n = random() % 8; n > 0; --n) {
      cell += letters[random() % letters.size()];
      escaped.append(cell.back() == '"' ? 2 : 1, cell.back());
    }
    ASSERT_EQ(rows_of("name,gpu_memory\n\"<" + escaped + ">\",1"), "2:<" + cell + ">/1 ");
  }
}

}  // namespace
}  // namespace tenure
