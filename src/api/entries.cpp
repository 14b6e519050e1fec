#include "api/entries.hpp"

#include "base/text.hpp"

namespace tenure::api::detail {

Result<json::value> named_patch(std::string_view text, const std::string& name,
                                const codec::Codec& settings, void* scratch) {
  json::value patch = TRY(parse_json(text));
  if (!patch.is_object()) return fail(Fault::invalid, "expected an object with what is to change");
  if (patch.get_object().emplace("name", name).first->value() != json::string(name)) {
    return fail(Fault::invalid, "name: {} cannot be given another name", in_quotes(name));
  }
  const Reading strictly;
  TRY(settings.decode(patch, scratch, {.reading = &strictly}));
  return patch;
}

}  // namespace tenure::api::detail
