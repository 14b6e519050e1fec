#pragma once

// To load curl would double the time of a short command. So a small request to this machine, in
// clear, goes over a socket of our own.

#include "http/client.hpp"
#include "http/url.hpp"

namespace tenure::http {

// Where it goes, if it is such a request.
std::optional<Url> direct_route(const Request& request, const Fetching& how);

// As `fetch`.
Result<Response> fetch_directly(const Url& url, const Request& request, const Fetching& how);

}  // namespace tenure::http
