#include "base/counts.hpp"

#include <charconv>

#include "base/text.hpp"

namespace tenure {

Result<int> parse_count(std::string_view text, int least, int most) {
  int count = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), count);
  if (error == std::errc{} && end == text.end() && count >= least && count <= most) return count;
  return fail(Fault::invalid, "{} is not a whole number from {} to {}", in_quotes(text), least,
              most);
}

Result<TypedCount> parse_typed_count(std::string_view text) {
  if (text.contains(',')) {
    return fail(Fault::invalid, "{} asks for several kinds of GPU, and a job's are all alike",
                in_quotes(text));
  }
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos) {
    return TypedCount{std::string(text.substr(0, colon)),
                      TRY(parse_count(text.substr(colon + 1), 0))};
  }
  // A type has a figure in it, as every model has, so `two` is a wrong count.
  const bool is_type = text.find_first_of("0123456789") != std::string_view::npos &&
                       text.find_first_not_of("0123456789.-") != std::string_view::npos;
  return is_type ? TypedCount{std::string(text)} : TypedCount{"", TRY(parse_count(text, 0))};
}

std::vector<std::string_view> resources_in(std::string_view list) {
  std::vector<std::string_view> entries = split(list, ',');
  for (std::string_view& entry : entries) {
    if (entry.starts_with("gres:") || entry.starts_with("gres/")) entry.remove_prefix(5);
  }
  return entries;
}

}  // namespace tenure
