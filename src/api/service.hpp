#pragma once

#include "http/server.hpp"

namespace tenure::platform {
class Platform;
}

namespace tenure::api {

// Answers HTTP requests by `all_routes`. `platform` must outlive the server that is given this.
http::Service service(platform::Platform& platform);

}  // namespace tenure::api
