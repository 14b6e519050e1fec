#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cwchar>

namespace tenure {
namespace {

struct Character {
  wchar_t code = 0;
  std::size_t bytes = 1;
  std::size_t columns = 1;
  bool valid = true;
};

Character first_character(std::string_view text) {
  const auto byte = static_cast<unsigned char>(text.front());
  if (byte < 0x80) return {.code = byte};

  // Text is UTF-8 whatever the user's locale says.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  wchar_t code = 0;
  std::mbstate_t state{};
  const std::size_t bytes = std::mbrtowc(&code, text.data(), text.size(), &state);
  const int columns = wcwidth(code);
  uselocale(before);

  if (bytes > 4 || code > 0x10FFFF) return {.code = byte, .valid = false};
  return {code, bytes, static_cast<std::size_t>(columns < 0 ? 1 : columns)};
}

template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    const Character character = first_character(text);
    visit(character, text.substr(0, character.bytes));
    text.remove_prefix(character.bytes);
  }
}

bool is_control(wchar_t code) { return code < 0x20 || (code >= 0x7F && code < 0xA0); }

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

bool changes_layout(wchar_t code) {
  return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const auto end = std::min(text.find(separator), text.size());
    if (const auto piece = trimmed(text.substr(0, end)); !piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string listed(std::span<const std::string_view> words, std::string_view conjunction) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 == words.size() ? fmt::format(" {} ", conjunction) : ", ";
    list += words[i];
  }
  return list;
}

std::size_t utf8_length(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    if (static_cast<unsigned char>(text[length]) < 0x80) {
      ++length;
      continue;
    }
    const Character character = first_character(text.substr(length));
    if (!character.valid) break;
    length += character.bytes;
  }
  return length;
}

std::string repaired_utf8(std::string_view text) {
  std::string repaired;
  for_each_character(text, [&](const Character& character, std::string_view bytes) {
    repaired += character.valid ? bytes : "\uFFFD";
  });
  return repaired;
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string line;
  for_each_character(text, [&](const Character& character, std::string_view bytes) {
    const auto code = std::char_traits<wchar_t>::to_int_type(character.code);
    if (code == '\n') {
      line += "\\n";
    } else if (!character.valid || is_control(character.code)) {
      line += fmt::format("\\x{:02x}", code);
    } else if (changes_layout(character.code)) {
      line += fmt::format("\\u{:04x}", code);
    } else {
      line += bytes;
    }
  });
  return line;
}

std::size_t display_width(std::string_view text) {
  if (is_plain_ascii(text)) return text.size();
  std::size_t columns = 0;
  for_each_character(text, [&](const Character& character, std::string_view /*bytes*/) {
    columns += character.columns;
  });
  return columns;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::size_t kept = 0;
  while (kept < std::min(text.size(), longest)) kept += first_character(text.substr(kept)).bytes;
  return fmt::format("'{}{}'", printable(text.substr(0, kept)), kept < text.size() ? "..." : "");
}

}  // namespace tenure
