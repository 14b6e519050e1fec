#include "cli/client.hpp"

#include <cstdlib>

#include "api/problem.hpp"
#include "base/json_value.hpp"
#include "base/text.hpp"
#include "http/url.hpp"
#include "platform/records.hpp"

namespace tenure::cli {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): there is one thread
  return std::string(trimmed(value == nullptr ? "" : value));
}

std::string server_url() {
  std::string url = variable("TENURE_URL");
  while (url.ends_with('/')) url.pop_back();
  return url.empty() ? fmt::format("http://{}", default_address) : url;
}

Error error_of(const http::Response& response, const std::string& url) {
  const Fault fault = response.status / 100 == 5 ? Fault::unavailable : Fault::refused;
  const auto problem = read_reply<api::Problem>(response.body);
  if (!problem || problem->detail.empty()) {
    return {fault, fmt::format("{} answered {}, and not as Tenure does; check TENURE_URL", url,
                               response.status)};
  }
  if (response.status != 401) return {fault, problem->detail};
  return {Fault::unauthenticated, problem->detail + "; check TENURE_TOKEN"};
}

}  // namespace

Result<std::string> send(const Call& call, const http::Sink& sink) {
  const std::string url = server_url();
  const std::string token = variable("TENURE_TOKEN");
  if (token.empty()) {
    return fail(Fault::unauthenticated,
                "set TENURE_TOKEN to your API token; the admin's is in admin.token, in the "
                "server's data folder");
  }
  Result<http::Response> response = http::fetch(
      {.method = call.method,
       .target = url + "/api/v1" + call.path,
       .headers = {{"authorization", "Bearer " + token}, {"content-type", call.media_type}},
       .body = call.body},
      sink);
  if (!response) {
    return fail(response.error().fault,
                "no answer from {} ({}). Is the server running, and does TENURE_URL name it?", url,
                response.error().message);
  }
  if (response->status / 100 != 2) return std::unexpected(error_of(*response, url));
  return std::move(response->body);
}

Result<std::string> get_all_pages(const std::string& path) {
  constexpr std::size_t page_size = platform::Page::largest;
  json::array all;
  while (true) {
    const std::string after = all.empty() ? "0" : write_json(all.back().at("id"));
    const std::string body =
        TRY(send({"GET", fmt::format("{}{}after={}&limit={}", path, path.contains('?') ? '&' : '?',
                                     after, page_size)}));
    const auto page = TRY(read_reply<std::vector<json::value>>(body));
    all.insert(all.end(), page.begin(), page.end());
    if (page.size() < page_size) return write_json(all);
  }
}

std::string path_of(std::string_view kind, std::string_view name) {
  return fmt::format("/{}/{}", kind, http::escape(name));
}

std::string query_of(const Arguments& arguments, std::initializer_list<std::string_view> options) {
  std::string query;
  for (const std::string_view option : options) {
    if (!arguments.has(option)) continue;
    query += fmt::format("{}{}={}", query.empty() ? '?' : '&', option.substr(2),
                         http::escape(arguments.text(option)));
  }
  return query;
}

}  // namespace tenure::cli
