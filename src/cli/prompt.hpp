#pragma once

#include <string>

#include "base/result.hpp"

// Each of these reads a line from standard input. They ask, on standard error, only at a terminal.
namespace tenure::cli {

Result<std::string> ask(std::string_view what);
// What is typed is not shown.
Result<std::string> ask_secret(std::string_view what);
// At a terminal, it is typed twice.
Result<std::string> ask_new_password();

}  // namespace tenure::cli
