#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/result.hpp"

namespace tenure::http {

// Header names are in lower case.
using Headers = std::map<std::string, std::string, std::less<>>;

struct Request {
  std::string method;
  std::string target;  // as sent: the path and query for a server, the whole URL for a client
  Headers headers;
  std::string body;
  std::string peer;  // for a server, the client's IP address
};

// Gives the next piece of a reply, an empty one if there is nothing yet, or none at the end. An
// error breaks the connection, so that the client cannot take a part for the whole. It must not
// wait: the server asks again shortly, and holds no thread meanwhile.
using Stream = std::function<Result<std::optional<std::string>>()>;

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
  Stream stream;  // if set, it takes the place of `body`
};

}  // namespace tenure::http
