#include "site/checks.hpp"

#include <algorithm>
#include <cctype>

#include "base/nearest.hpp"
#include "base/text.hpp"

namespace tenure::site {

std::string entry_path(std::string_view list, std::string_view name) {
  return fmt::format("{}[{}]", list, name.substr(0, longest_label));
}

Result<> check_name(std::string_view name) {
  if (name.empty()) return fail(Fault::invalid, "a name cannot be empty");
  if (name.size() > longest_name) {
    return fail(Fault::invalid, "{} has {} bytes, over the limit of {}", in_quotes(name),
                name.size(), longest_name);
  }
  const auto is_letter = [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0; };
  const auto allowed = [&](char byte) {
    return is_letter(byte) || std::string_view("._-").contains(byte);
  };
  if (is_letter(name.front()) && std::ranges::all_of(name, allowed) && printable(name) == name)
    return {};
  return fail(
      Fault::invalid,
      "{} is not a name: begin with a letter or digit, and go on with those, '.', '_' or '-'",
      in_quotes(name));
}

Result<> At::within(std::int64_t value, std::int64_t least, std::int64_t most) const {
  if (value >= least && value <= most) return {};
  return fail("{} is outside the limits of {} to {}", value, least, most);
}

Result<> At::at_most(std::size_t entries, std::size_t most) const {
  if (entries <= most) return {};
  return fail("{} entries are over the limit of {}", entries, most);
}

Result<> At::modest(double number) const {
  constexpr double most = 1e9;
  if (number >= 0 && number <= most) return {};
  return fail("{} is outside the limits of 0 to {}", number, most);
}

Result<> At::label(std::string_view text) const {
  if (text.size() <= longest_label && printable(text) == text) return {};
  return fail("{} is not one line of up to {} bytes", in_quotes(text), longest_label);
}

Result<> At::labels(const std::vector<std::string>& texts) const {
  TRY(at_most(texts.size(), most_listed));
  for (std::size_t i = 0; i < texts.size(); ++i) TRY((*this)[i].label(texts[i]));
  return {};
}

Result<> At::known(std::string_view kind, std::string_view name, const Names& names) const {
  if (names.contains(name)) return {};
  return fail("{}", unknown_name(kind, name, names));
}

Result<> At::all_known(std::string_view kind, const std::vector<std::string>& list,
                       const Names& names) const {
  for (std::size_t i = 0; i < list.size(); ++i) TRY((*this)[i].known(kind, list[i], names));
  return {};
}

}  // namespace tenure::site
