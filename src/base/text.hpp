#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

std::string_view trimmed(std::string_view text);

// Changes only the letters of ASCII.
std::string lower_case(std::string_view text);

// The trimmed pieces between separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);

// `a`, `a or b`, `a, b or c`, where `conjunction` is `or`.
std::string listed(std::span<const std::string_view> words, std::string_view conjunction);

// How many bytes at the start of `text` are well-formed UTF-8.
std::size_t utf8_length(std::string_view text);
inline bool is_utf8(std::string_view text) { return utf8_length(text) == text.size(); }

// `text` with U+FFFD in place of each byte that is not UTF-8.
std::string repaired_utf8(std::string_view text);

// One line that a terminal will show and not obey: control characters, changes of direction and
// bytes that are not UTF-8 become escapes such as `\x1b`.
std::string printable(std::string_view text);

// The columns that printable text fills in a terminal.
std::size_t display_width(std::string_view text);

// A user's text for a message: printable, cut short if long, and in quotes.
std::string in_quotes(std::string_view text);

}  // namespace tenure
