#include "backends/kubernetes/configs/part.hpp"

#include "base/contains.hpp"
#include "base/nearest.hpp"
#include "base/text.hpp"

namespace tenure::backends::kubernetes {

Part Part::operator/(std::string_view key) const {
  const Json* found = fields_at(*value_, "").if_contains(key);
  static const Json nothing;
  return {found != nullptr ? *found : nothing, *lines_, path_to(path_, key)};
}

std::vector<Part> Part::items() const {
  std::vector<Part> parts;
  for (const Json& item : items_at(*value_, "")) {
    parts.emplace_back(item, *lines_, path_to(path_, parts.size()));
  }
  return parts;
}

std::vector<std::string_view> Part::keys() const {
  std::vector<std::string_view> names;
  for (const auto& [key, value] : fields_at(*value_, "")) names.emplace_back(key);
  return names;
}

std::string Part::text() const {
  return value_->is_number() || value_->is_bool() ? write_json(*value_) : text_at(*value_, "");
}

Result<> Part::forbid(std::string_view why, const Json& harmless) const {
  if (!*this || *value_ == harmless) return {};
  return refuse(why);
}

Result<> Part::allow_only(std::string_view words, std::string_view why) const {
  TRY(expect_keys());
  const std::vector<std::string_view> allowed = split(words, ' ');
  for (const std::string_view key : keys()) {
    if (contains(allowed, key)) continue;
    return (*this / key).refuse(why.empty() ? unknown_word("key for a config", key, allowed) : why);
  }
  return {};
}

Result<> Part::expect_keys() const {
  if (!*this || value_->is_object()) return {};
  return refuse("this must have keys with values");
}

Result<> Part::expect_entries() const {
  if (*this && !value_->is_array())
    return refuse("this must be a list, with '- ' before each entry");
  for (const Part& entry : items()) {
    if (!entry.value_->is_object()) return entry.refuse("this must have keys with values");
  }
  return {};
}

Result<> check_not_reserved(const Part& name) {
  if (!name.text().starts_with(own_prefix)) return {};
  return name.refuse(fmt::format("names that begin with '{}' are kept for Tenure", own_prefix));
}

void mention(std::vector<Mention>& mentions, Mention one) {
  const auto found = std::ranges::find(mentions, one.name, &Mention::name);
  if (found == mentions.end()) {
    mentions.push_back(std::move(one));
  } else if (one.writes && !found->writes) {
    *found = std::move(one);
  }
}

}  // namespace tenure::backends::kubernetes
