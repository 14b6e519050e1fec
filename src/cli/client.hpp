#pragma once

#include <string>

#include "base/json.hpp"
#include "cli/command.hpp"
#include "http/client.hpp"

namespace tenure::cli {

inline constexpr std::string_view default_address = "127.0.0.1:8080";

// One call on the API. `path` follows `/api/v1`.
struct Call {
  std::string method;
  std::string path;
  std::string body;
  std::string media_type = "application/json";
  std::function<Result<std::string>()> source;  // gives the body in pieces instead, if it is set
  std::chrono::seconds patience = http::Fetching{}.patience;
};

// Calls the server of `current_login`, and gives the reply's body, or
// passes it to `sink` as it comes. A problem document becomes an error with its `detail`, and no
// answer at all is `Fault::unavailable`. A fault in the request is `Fault::refused`.
Result<std::string> send(const Call& call, const http::Sink& sink = {});

// The same, for any server, and with or without a token.
struct Login;
Result<std::string> send_to(const Login& login, const Call& call, const http::Sink& sink = {});

// Opens a WebSocket route, and gives a stream socket that leads to its far end.
Result<Fd> open_socket(const std::string& path);

struct PageEnd {
  std::size_t size = 0;
  std::int64_t last_id = 0;
};
Result<> for_each_page(const std::string& path,
                       const std::function<Result<PageEnd>(const std::string& body)>& take);

// Fetches every page of a list, and gives them as one JSON array.
Result<std::string> get_all_pages(const std::string& path);

// Reads a reply. Fields that a newer server has added are passed over.
template <class Reply>
Result<Reply> read_reply(std::string_view body) {
  return from_json_text<Reply>(body, as_stored);
}

// `/KIND/NAME`, safe for any name.
std::string path_of(std::string_view kind, std::string_view name);

// `?pool=main&all=true`, from those of these options (`--pool`, `--all`) that were given.
std::string query_of(const Arguments& arguments, std::initializer_list<std::string_view> options);

}  // namespace tenure::cli
