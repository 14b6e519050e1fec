#include <algorithm>
#include <cassert>

#include "base/json_value.hpp"
#include "base/nearest.hpp"
#include "base/source_lines.hpp"
#include "base/text.hpp"

namespace tenure::codec {
namespace {

std::string_view without_underscore(std::string_view name) {
  return name.ends_with('_') ? name.substr(0, name.size() - 1) : name;
}

class Enum final : public Codec {
 public:
  Enum(const std::type_info& type, const Words& words, NumberAccess access)
      : type_(&type), words_(&words), access_(access) {}

  void encode(const void* from, Sink& sink) const override {
    sink.string(words_->word(static_cast<int>(access_.get(from))));
  }

  Result<> decode(const Value& from, void* into, const Place& place) const override {
    if (!from.is_string()) return place.expected(listed(words_->all(), "or"), from);
    const auto value = words_->value(from.get_string());
    if (!value) return place.fail(value.error().message);
    access_.set(into, *value);
    return {};
  }

  Value schema(Schemas& schemas) const override {
    return schemas.refer_to(*type_, [&] {
      const json::array words(words_->all().begin(), words_->all().end());
      return json::object{{"type", "string"}, {"enum", words}};
    });
  }

 private:
  const std::type_info* type_;
  const Words* words_;
  NumberAccess access_;
};

class Container : public Codec {
 public:
  explicit Container(ContainerAccess access) : access_(access) {}
  [[nodiscard]] bool may_be_left_out() const override { return true; }

  Result<> decode(const Value& from, void* into, const Place& place) const override {
    access_.clear(into);
    return from.is_null() ? Result<>{} : fill(from, into, place);
  }

 protected:
  virtual Result<> fill(const Value& from, void* into, const Place& place) const = 0;

  [[nodiscard]] const Codec& element() const { return access_.element(); }

  void for_each(const void* from, const Visit& visit) const { access_.for_each(from, visit); }

  Result<> add(const Value& from, void* into, const Place& place) const {
    return element().decode(from, access_.add(into, place.key), place);
  }

 private:
  ContainerAccess access_;
};

class Optional final : public Container {
 public:
  using Container::Container;

  void encode(const void* from, Sink& sink) const override {
    const void* present = held(from);
    present != nullptr ? element().encode(present, sink) : sink.value(nullptr);
  }

  [[nodiscard]] bool is_null(const void* from) const override {
    const void* present = held(from);
    return present == nullptr || element().is_null(present);
  }

  Value schema(Schemas& schemas) const override { return element().schema(schemas); }

 private:
  [[nodiscard]] const void* held(const void* from) const {
    const void* found = nullptr;
    for_each(from, [&](std::string_view /*key*/, const void* one) { found = one; });
    return found;
  }

  Result<> fill(const Value& from, void* into, const Place& place) const override {
    return add(from, into, place);
  }
};

class List final : public Container {
 public:
  using Container::Container;

  void encode(const void* from, Sink& sink) const override {
    sink.open(Sink::Shape::list);
    for_each(from, [&](std::string_view /*key*/, const void* one) { element().encode(one, sink); });
    sink.close(Sink::Shape::list);
  }

  Value schema(Schemas& schemas) const override {
    return json::object{{"type", "array"}, {"items", element().schema(schemas)}};
  }

 private:
  Result<> fill(const Value& from, void* into, const Place& place) const override {
    if (!from.is_array()) return place.expected("a list such as [a, b]", from);
    std::size_t index = 0;
    for (const Value& held : from.get_array()) TRY(add(held, into, place.at(index++)));
    return {};
  }
};

class Map final : public Container {
 public:
  using Container::Container;

  void encode(const void* from, Sink& sink) const override {
    sink.open(Sink::Shape::object);
    for_each(from, [&](std::string_view key, const void* one) {
      sink.key(key);
      element().encode(one, sink);
    });
    sink.close(Sink::Shape::object);
  }

  Value schema(Schemas& schemas) const override {
    return json::object{{"type", "object"}, {"additionalProperties", element().schema(schemas)}};
  }

 private:
  Result<> fill(const Value& from, void* into, const Place& place) const override {
    if (!from.is_object()) return place.expected("keys with values", from);
    for (const auto& held : from.get_object()) TRY(add(held.value(), into, place.at(held.key())));
    return {};
  }
};

class Struct final : public Codec {
 public:
  Struct(const std::type_info& type, std::initializer_list<Member> members)
      : type_(&type), members_(members) {
    for (Member& member : members_) keys_.push_back(member.name = without_underscore(member.name));
  }

  void encode(const void* from, Sink& sink) const override {
    sink.open(Sink::Shape::object);
    for (const Member& member : members_) {
      const Codec& codec = member.codec();
      const void* part = member.in(const_cast<void*>(from));
      if (codec.may_be_left_out() && codec.is_null(part)) continue;
      sink.key(member.name);
      codec.encode(part, sink);
    }
    sink.close(Sink::Shape::object);
  }

  Result<> decode(const Value& from, void* into, const Place& place) const override {
    if (!from.is_object()) {
      const auto example = keys_.empty() ? "" : fmt::format(", such as {{{}: ...}}", keys_.front());
      return place.expected("keys with values" + example, from);
    }
    const json::object& object = from.get_object();
    // Unknown keys come first: a misspelt key explains why another is missing.
    auto next = members_.begin();  // what Tenure wrote has its keys in order
    for (const auto& entry : object) {
      const std::string_view key = entry.key();
      auto member = std::ranges::find(next, members_.end(), key, &Member::name);
      if (member == members_.end()) member = std::ranges::find(members_, key, &Member::name);
      if (member != members_.end()) {
        TRY(member->codec().decode(entry.value(), member->in(into), place.at(key)));
        next = member + 1;
      } else if (!place.reading->ignore_unknown) {
        return unknown_key(key, place);
      }
    }
    if (place.reading->defaults) return {};
    for (const Member& member : members_) {
      if (!member.codec().may_be_left_out() && !object.contains(member.name)) {
        return place.fail(fmt::format("the key '{}' is missing", member.name));
      }
    }
    return {};
  }

  Value schema(Schemas& schemas) const override {
    return schemas.refer_to(*type_, [&] {
      json::object properties;
      json::array required;
      for (const Member& member : members_) {
        properties.emplace(member.name, member.codec().schema(schemas));
        if (!member.codec().may_be_left_out()) required.emplace_back(member.name);
      }
      json::object schema{{"type", "object"}, {"properties", properties}};
      if (!required.empty()) schema.emplace("required", required);
      return schema;
    });
  }

  [[nodiscard]] std::vector<std::string_view> keys() const override { return keys_; }

 private:
  [[nodiscard]] std::unexpected<Error> unknown_key(std::string_view key, const Place& place) const {
    const SourceLines* lines = place.reading->lines;
    return SourceLines::fail(lines != nullptr ? lines->line_of(place.at(key).path()) : 0,
                             place.path(), unknown_word("key", key, keys_));
  }

  const std::type_info* type_;
  std::vector<Member> members_;
  std::vector<std::string_view> keys_;
};

}  // namespace

const Codec& make_enum(const std::type_info& type, const Words& words, NumberAccess access) {
  return *new Enum(type, words, access);
}
const Codec& make_optional(ContainerAccess access) { return *new Optional(access); }
const Codec& make_list(ContainerAccess access) { return *new List(access); }
const Codec& make_map(ContainerAccess access) { return *new Map(access); }
const Codec& make_struct(const std::type_info& type, std::initializer_list<Member> members) {
  return *new Struct(type, members);
}

Words::Words(std::initializer_list<std::pair<std::string_view, int>> enumerators) {
  for (const auto& [name, value] : enumerators) {
    words_.push_back(without_underscore(name));
    values_.push_back(value);
  }
}

std::string_view Words::word(int value) const {
  const auto found = std::ranges::find(values_, value);
  assert(found != values_.end());
  return words_[found - values_.begin()];
}

Result<int> Words::value(std::string_view word) const {
  const auto found = std::ranges::find(words_, word);
  if (found != words_.end()) return values_[found - words_.begin()];
  return fail(Fault::invalid, "{}", unknown_word("value", word, words_));
}

}  // namespace tenure::codec
