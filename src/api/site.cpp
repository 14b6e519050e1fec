#include "api/subjects.hpp"
#include "platform/site/applied.hpp"

namespace tenure::api {
namespace {

constexpr Permission manage_site{"site.manage"};

Result<Later<platform::Applied>> apply(const Write& write, const Upload& file) {
  platform::Applied applied = TRY(platform::apply_site(write, file.bytes));
  return [applied = std::move(applied)](const View& /*view*/) { return applied; };
}

}  // namespace

Routes site_routes() {
  return {route({"PATCH", "/api/v1/site", "applySite", manage_site,
                 "Apply a site file, all or nothing; what it omits is kept"},
                apply)};
}

}  // namespace tenure::api
