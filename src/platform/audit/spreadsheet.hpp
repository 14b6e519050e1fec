#pragma once

#include <span>
#include <string>

namespace tenure::platform {

// Begins a CSV file, so that spreadsheets take it for UTF-8.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// One line of CSV. A cell that a spreadsheet would take for a formula gets an apostrophe first.
std::string csv_line(std::span<const std::string> cells);

}  // namespace tenure::platform
