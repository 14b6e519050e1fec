#include "platform/slurm/values.hpp"

#include <algorithm>
#include <ranges>

#include "base/quantity.hpp"
#include "base/text.hpp"

namespace tenure::platform {
namespace {

constexpr Duration longest_time = std::chrono::years{100};

// "-tesla-v100-", so that whole words can be searched for.
std::string as_words(std::string_view name) {
  std::string words = "-" + lower_case(name) + "-";
  std::ranges::replace_if(words, [](char letter) { return letter == '_' || letter == ' '; }, '-');
  return words;
}

std::string without_dashes(std::string text) {
  std::erase(text, '-');
  return text;
}

// Only an instance's name has one: "1g.10gb".
bool names_instance(std::string_view name) { return name.contains("g."); }

bool stands_for(const std::string& type, const std::string& model) {
  if (without_dashes(type) == without_dashes(model)) return true;
  if (names_instance(type) != names_instance(model)) return false;
  if (!names_instance(model)) return type.contains(model);
  return type.contains(model.substr(model.rfind('-', model.size() - 2)));
}

}  // namespace

Result<Duration> parse_slurm_time(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "unlimited" || word == "infinite" || word == "-1") return Duration{};
  const auto wrong = fail(Fault::invalid,
                          "{} is not a time such as 90 (minutes), 30:00 (minutes and seconds), "
                          "12:00:00, 2-12 (days and hours) or 2-12:00:00",
                          in_quotes(text));
  std::vector<int> parts;
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  if (has_days) parts.push_back(parse_count(text.substr(0, dash), 0).value_or(-1));
  for (const auto part : std::views::split(text.substr(has_days ? dash + 1 : 0), ':')) {
    parts.push_back(parse_count({part.begin(), part.end()}, 0).value_or(-1));
  }
  const std::size_t clock_parts = parts.size() - (has_days ? 1 : 0);
  if (clock_parts < 1 || clock_parts > 3 || std::ranges::min(parts) < 0) return wrong;
  if (!has_days) parts.insert(parts.begin(), clock_parts == 3 ? 1 : 2, 0);
  parts.resize(4);
  const Duration time = std::chrono::days{parts[0]} + std::chrono::hours{parts[1]} +
                        std::chrono::minutes{parts[2]} + Duration{parts[3]};
  if (time > longest_time) return fail(Fault::invalid, "{} is over 100 years", in_quotes(text));
  return time;
}

Result<Bytes> parse_slurm_size(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string unit = digits == text.size() ? "m" : lower_case(text.substr(digits));
  const std::size_t power = std::string_view("kmgt").find(unit.front());
  const std::string_view tail = std::string_view(unit).substr(1);
  if (digits == 0 || power == std::string_view::npos ||
      (!tail.empty() && tail != "b" && tail != "i" && tail != "ib")) {
    return fail(Fault::invalid, "{} is not a whole size such as 16G, or 4000 for megabytes",
                in_quotes(text));
  }
  return parse_bytes(fmt::format("{}{}i", text.substr(0, digits), "KMGT"[power]));
}

std::vector<std::string> models_of_type(std::string_view type,
                                        const std::vector<std::string>& models) {
  std::vector<std::string> found;
  std::ranges::copy_if(models, std::back_inserter(found), [&](const std::string& model) {
    return stands_for(as_words(type), as_words(model));
  });
  return found;
}

}  // namespace tenure::platform
