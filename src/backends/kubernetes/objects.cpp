#include "backends/kubernetes/objects.hpp"

#include <sodium.h>

#include <array>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "http/url.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::size_t telling_digits = 8;

std::string text_of(const Json* value) {
  return value != nullptr && value->is_string() ? std::string(value->get_string()) : "";
}

}  // namespace

const Json& at(const Json& root, std::string_view pointer) {
  static const Json nothing;
  json::error_code missing;
  const Json* found = root.find_pointer(pointer, missing);
  return found != nullptr ? *found : nothing;
}

std::string text_at(const Json& root, std::string_view pointer) {
  return text_of(&at(root, pointer));
}

std::int64_t number_at(const Json& root, std::string_view pointer) {
  const std::int64_t* number = at(root, pointer).if_int64();
  return number != nullptr ? *number : 0;
}

bool is_true_at(const Json& root, std::string_view pointer) { return at(root, pointer) == true; }

std::optional<Time> time_at(const Json& root, std::string_view pointer) {
  if (!at(root, pointer).is_string()) return std::nullopt;
  const Result<Time> time = parse_time(text_at(root, pointer));
  return time ? std::optional(*time) : std::nullopt;
}

const Array& items_at(const Json& root, std::string_view pointer) {
  static const Array empty;
  const Array* items = at(root, pointer).if_array();
  return items != nullptr ? *items : empty;
}

const Object& fields_at(const Json& root, std::string_view pointer) {
  static const Object empty;
  const Object* fields = at(root, pointer).if_object();
  return fields != nullptr ? *fields : empty;
}

Result<Bytes> bytes_in(std::string_view quantity) {
  if (!quantity.ends_with('m')) return parse_bytes(quantity);
  return Bytes{(TRY(parse_integer(quantity.substr(0, quantity.size() - 1))) + 999) / 1000};
}

std::string label_of(const Json& object, std::string_view key) {
  return text_of(fields_at(object, "/metadata/labels").if_contains(key));
}

std::string annotation_of(const Json& object, std::string_view key) {
  return text_of(fields_at(object, "/metadata/annotations").if_contains(key));
}

Object& object_in(Object& parent, std::string_view key) {
  Json& child = parent[key];
  return child.is_object() ? child.get_object() : child.emplace_object();
}

Array& array_in(Object& parent, std::string_view key) {
  Json& child = parent[key];
  return child.is_array() ? child.get_array() : child.emplace_array();
}

std::string Kind::path(std::string_view space, std::string_view one) const {
  std::string text = fmt::format("/{}/{}", version.contains('/') ? "apis" : "api", version);
  if (!space.empty()) text += fmt::format("/namespaces/{}", space);
  text += fmt::format("/{}", plural);
  return one.empty() ? text : text + "/" + http::escape(one);
}

Object new_object(const Kind& kind, std::string_view site, std::string_view space,
                  std::string_view name, Object labels) {
  labels[labels::site] = site;
  Object metadata{{"name", name}, {"labels", std::move(labels)}};
  if (!space.empty()) metadata["namespace"] = space;
  return {{"apiVersion", kind.version}, {"kind", kind.name}, {"metadata", std::move(metadata)}};
}

std::string selecting(std::string_view label, std::string_view value) {
  return "labelSelector=" + http::escape(fmt::format("{}={}", label, value));
}

std::string dns_label(std::string_view name, std::size_t most) {
  std::string plain;
  for (const char letter : lower_case(name)) {
    const bool kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
    if (kept || (!plain.empty() && !plain.ends_with('-'))) plain += kept ? letter : '-';
  }
  if (plain == name && plain.size() <= most && !plain.ends_with('-')) return plain;
  plain.resize(std::min(plain.size(), most - telling_digits - 2));
  while (plain.ends_with('-')) plain.pop_back();
  // No name that is kept as it is has two hyphens in a row.
  return fmt::format("{}--{}", plain.empty() ? "x" : plain,
                     digest_of(name).substr(0, telling_digits));
}

std::string digest_of(std::string_view text, std::string_view key) {
  const auto bytes = [](std::string_view of) {
    return reinterpret_cast<const unsigned char*>(of.data());
  };
  std::array<unsigned char, crypto_generichash_BYTES> digest{};
  crypto_generichash(digest.data(), digest.size(), bytes(text), text.size(), bytes(key),
                     key.size());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string attempt_label(AttemptId id) {
  return fmt::format("{}.{}", id.workload.value, id.number);
}

std::optional<AttemptId> attempt_in(std::string_view label) {
  const std::vector<std::string_view> parts = split(label, '.');
  if (parts.size() != 2) return std::nullopt;
  return AttemptId{{parse_integer(parts[0]).value_or(0)},
                   static_cast<int>(parse_integer(parts[1]).value_or(0))};
}

Object pinned_to(const std::string& node) {
  const Object field{{"key", "metadata.name"}, {"operator", "In"}, {"values", Array{node}}};
  const Object terms{{"nodeSelectorTerms", Array{Object{{"matchFields", Array{field}}}}}};
  return {{"nodeAffinity", Object{{"requiredDuringSchedulingIgnoredDuringExecution", terms}}}};
}

}  // namespace tenure::backends::kubernetes
