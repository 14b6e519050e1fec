#include "api/route.hpp"

#include "base/json_value.hpp"
#include "base/text.hpp"

namespace tenure::api {

std::string_view Route::upload_type() const {
  return operation.media_type.empty() ? "application/yaml" : operation.media_type;
}

std::string_view Route::text_type() const {
  return takes_upload || operation.media_type.empty() ? "text/plain" : operation.media_type;
}

}  // namespace tenure::api

namespace tenure::api::detail {

Result<> read_parameters(const codec::Codec& codec, const Incoming& incoming, void* into) {
  const Reading as_text{.scalars_as_text = true};
  return codec.decode(to_json(incoming.parameters), into, {.reading = &as_text});
}

Result<> read_body(const codec::Codec& codec, const Incoming& incoming, void* into) {
  return codec::read_text(codec, trimmed(incoming.body).empty() ? "{}" : incoming.body, into, {});
}

}  // namespace tenure::api::detail
