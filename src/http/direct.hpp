#pragma once

// To load curl would double the time of a short command. So a request that needs nothing of curl's
// (TLS, a proxy, streaming) goes over a socket of our own.

#include "http/client.hpp"
#include "http/url.hpp"

namespace tenure::http {

// Where it goes, if it is such a request.
std::optional<Url> direct_route(const Request& request, const Fetching& how);

// As `fetch`.
Result<Response> fetch_directly(const Url& url, const Request& request, const Fetching& how);

}  // namespace tenure::http
