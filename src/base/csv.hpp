#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace tenure {

struct CsvRow {
  int line = 0;                    // where the row begins
  std::vector<std::string> cells;  // trimmed; one for each known column, empty where there is none
};

struct CsvColumns {
  std::span<const std::string_view> known;  // in lower case, with underscores
  std::span<const std::string_view> required;
  bool ignore_unknown = false;
};

// Reads a table as spreadsheets save it, and hands each row to `take` until that fails.
//
// Cells may be split by commas, semicolons or tabs. Blank rows, repeats of the header and titles
// above it are passed over. Columns may come in any order, and `GPU Memory` names `gpu_memory`.
// Every error, including those of `take`, is given its line.
Result<> read_csv(std::string_view bytes, const CsvColumns& columns,
                  const std::function<Result<>(const CsvRow&)>& take);

}  // namespace tenure
