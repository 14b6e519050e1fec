#pragma once

// The conversions of base/json.hpp for Boost.JSON's values, which may also be members of structs.

#include <boost/json/value.hpp>
#include <map>

#include "base/json.hpp"

namespace tenure {

namespace json = boost::json;

Result<json::value> parse_json(std::string_view text);

// Numbers are plain decimals of up to 15 digits, and the text is always UTF-8.
std::string write_json(const json::value& value, Layout layout = Layout::compact);

namespace codec {
Value write_tree(const Codec& codec, const void* from);
}

template <class T>
json::value to_json(const T& value) {
  return codec::write_tree(codec::of<T>(), &value);
}

template <class T>
Result<T> from_json(const json::value& from, const Reading& reading = {}) {
  T value{};
  TRY(codec::of<T>().decode(from, &value, {.reading = &reading}));
  return value;
}

// JSON Schemas, as OpenAPI 3.1 has them. Structs and enums are defined once and referred to.
class Schemas {
 public:
  template <class T>
  json::value of() {
    return codec::of<T>().schema(*this);
  }

  // What goes under `components.schemas`.
  [[nodiscard]] const json::object& definitions() const { return definitions_; }

  // A reference to the type, which `define` describes the first time.
  json::value refer_to(const std::type_info& type, const std::function<json::value()>& define);

 private:
  json::object definitions_;
  std::map<std::string, std::string> names_;  // by the type's full name
};

}  // namespace tenure
