#pragma once

#include <string>

#include "base/json.hpp"
#include "http/message.hpp"

namespace tenure::api {

// An error, as RFC 9457 has it.
struct Problem {
  std::string title;
  int status = 0;
  std::string detail;
};
BOOST_DESCRIBE_STRUCT(Problem, (), (title, status, detail))

http::Response problem(int status, std::string detail);
http::Response problem(const Error& error);

}  // namespace tenure::api
