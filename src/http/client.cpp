#include "http/client.hpp"

#include "http/direct.hpp"
#include "http/headers.hpp"
#include "http/transfer.hpp"

namespace tenure::http {

Result<Response> fetch(const Request& request, const Fetching& how) {
  TRY(check_values(request.headers));
  if (const auto url = direct_route(request, how)) return fetch_directly(*url, request, how);
  const auto perform = [&](const Curl& curl) {
    Transfer transfer(curl.get(), request, how);
    return transfer.result(curl_easy_perform(curl.get()));
  };
  if (!how.keep_alive) return perform(new_curl());
  thread_local const Curl kept = new_curl();
  return perform(kept);
}

}  // namespace tenure::http
