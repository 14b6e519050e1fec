#include "platform/audit/spreadsheet.hpp"

namespace tenure::platform {
namespace {

bool is_formula(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of(" \t\r\n");
  return first != std::string_view::npos && std::string_view("=+-@").contains(cell[first]);
}

}  // namespace

std::string csv_line(std::span<const std::string> cells) {
  std::string line;
  for (const std::string& cell : cells) {
    // Always quoted: a spreadsheet may split at semicolons, and so start a cell of its own.
    line += line.empty() ? "\"" : ",\"";
    if (is_formula(cell)) line += '\'';
    for (const char byte : cell) line.append(byte == '"' ? 2 : 1, byte);
    line += '"';
  }
  return line + "\r\n";
}

}  // namespace tenure::platform
