#pragma once

#include <fmt/core.h>

#include "base/text.hpp"

namespace tenure {

// Any text, as it can stand in a page or in a quoted attribute.
inline std::string html_text(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    if (std::string_view("<>&\"'").contains(letter)) {
      html += fmt::format("&#{};", int{letter});
    } else {
      html += letter;
    }
  }
  return html;
}

}  // namespace tenure
