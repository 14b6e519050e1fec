#pragma once

// Undoes what spreadsheets, and pasting into them, do to a cell.

#include <string>
#include <string_view>

namespace tenure::platform {

// Each run of spaces, tabs, line breaks and no-break spaces becomes one space, or none at an end.
std::string on_one_line(std::string_view text);

// `2027/6/30`, `30.06.2027`, `30/06/2027` and `6/30/2027` become `2027-06-30`. Anything else, such
// as `01/02/2027`, which has two readings, is left as it is.
std::string year_first(const std::string& day);

}  // namespace tenure::platform
