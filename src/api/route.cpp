#include "api/route.hpp"

#include "base/json_value.hpp"
#include "base/text.hpp"

namespace tenure::api::detail {

Result<> read_parameters(const codec::Codec& codec, const Incoming& incoming, void* into) {
  const Reading as_text{.scalars_as_text = true};
  return codec.decode(to_json(incoming.parameters), into, {.reading = &as_text});
}

Result<> read_body(const codec::Codec& codec, const Incoming& incoming, void* into) {
  return codec::read_text(codec, trimmed(incoming.body).empty() ? "{}" : incoming.body, into, {});
}

}  // namespace tenure::api::detail
