#include "base/quantity.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <ranges>

#include "base/text.hpp"

namespace tenure {
namespace {

struct Suffix {
  std::string_view text;
  int tens = 0;
  int twos = 0;
};

constexpr std::array<Suffix, 14> suffixes{{{"m", -3},
                                           {""},
                                           {"k", 3},
                                           {"Ki", 0, 10},
                                           {"M", 6},
                                           {"Mi", 0, 20},
                                           {"G", 9},
                                           {"Gi", 0, 30},
                                           {"T", 12},
                                           {"Ti", 0, 40},
                                           {"P", 15},
                                           {"Pi", 0, 50},
                                           {"E", 18},
                                           {"Ei", 0, 60}}};

// The number digits * 10^tens * 2^twos.
struct Number {
  __int128 digits = 0;
  int tens = 0;
  int twos = 0;
};

std::optional<Suffix> read_suffix(std::string_view text) {
  const auto* known = std::ranges::find(suffixes, text, &Suffix::text);
  if (known != suffixes.end()) return *known;
  if (!text.starts_with('e') && !text.starts_with('E')) return {};
  text.remove_prefix(text.substr(1).starts_with('+') ? 2 : 1);
  std::int16_t exponent = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), exponent);
  if (error != std::errc{} || end != text.end()) return {};
  return Suffix{.tens = exponent};
}

std::optional<Number> read_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view numeral = text.substr(0, text.find_first_not_of("0123456789."));
  const auto suffix = read_suffix(trimmed(text.substr(numeral.size())));
  if (!suffix || numeral.empty() || numeral == "." || std::ranges::count(numeral, '.') > 1)
    return {};

  // Digits past the 18th only matter as being there: they cannot change an amount within limits
  // by more than rounding does.
  constexpr std::int64_t full = 100'000'000'000'000'000;
  Number number{.tens = suffix->tens, .twos = suffix->twos};
  bool after_point = false;
  for (const char digit : numeral.substr(0, 1000)) {
    if (digit == '.') {
      after_point = true;
    } else if (number.digits < full) {
      number.digits = number.digits * 10 + (digit - '0');
      number.tens -= after_point ? 1 : 0;
    } else {
      number.digits |= digit == '0' ? 0 : 1;
      number.tens += after_point ? 0 : 1;
    }
  }
  return number;
}

struct Rounded {
  __int128 value = 0;  // rounded up; when past `most`, any value past it
  bool exact = true;
};

Rounded evaluate(Number number, std::int64_t most) {
  Rounded result{number.digits << number.twos};
  for (; number.tens > 0 && result.value > 0 && result.value <= most; --number.tens) {
    result.value *= 10;
  }
  for (; number.tens < 0 && result.value > 0; ++number.tens) {
    result.exact = result.exact && result.value % 10 == 0;
    result.value /= 10;
  }
  result.value += result.exact ? 0 : 1;
  return result;
}

struct Kind {
  std::string_view name;
  std::string_view examples;
  bool in_thousandths = false;
};

template <class Quantity>
Result<Quantity> parse(std::string_view text, const Kind& kind, Quantity most) {
  text = trimmed(text);
  auto number = read_number(text);
  if (!number && text.starts_with('-') && read_number(text.substr(1))) {
    return fail(Fault::invalid, "{} is negative; the least is 0", in_quotes(text));
  }
  if (!number) {
    return fail(Fault::invalid, "{} is not {}; write it like {}", in_quotes(text), kind.name,
                kind.examples);
  }
  number->tens += kind.in_thousandths ? 3 : 0;
  const Rounded amount = evaluate(*number, most.value);
  if (amount.value > most.value) {
    return fail(Fault::invalid, "{} is over the limit of {}", in_quotes(text), to_text(most));
  }
  if (kind.in_thousandths && !amount.exact) {
    return fail(Fault::invalid, "{} is finer than the smallest step, 0.001", in_quotes(text));
  }
  return Quantity{static_cast<std::int64_t>(amount.value)};
}

std::string thousandths_text(std::int64_t value) {
  std::string text = fmt::format("{}{}.{:03}", value < 0 ? "-" : "", std::abs(value / 1000),
                                 std::abs(value % 1000));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

Result<MilliGpu> parse_gpus(std::string_view text) {
  return parse(text, {"a number of GPUs", "2 or 0.25", true}, largest_quantity.gpus);
}

Result<MilliCpu> parse_cpus(std::string_view text) {
  return parse(text, {"a number of CPUs", "4, 0.5 or 500m", true}, largest_quantity.cpus);
}

Result<Bytes> parse_bytes(std::string_view text) {
  const Bytes bytes = TRY(parse(text, {"a size", "512Mi, 16Gi or 2T"}, largest_quantity.memory));
  if (trimmed(text).ends_with('m')) {
    return fail(Fault::invalid, "{} means thousandths of a byte; for megabytes write Mi or M",
                in_quotes(text));
  }
  return bytes;
}

std::string to_text(MilliGpu gpus) {
  return gpus.is_unlimited() ? "unlimited" : thousandths_text(gpus.value);
}

std::string to_text(MilliCpu cpus) {
  return cpus.is_unlimited() ? "unlimited" : thousandths_text(cpus.value);
}

std::string to_text(Bytes bytes) {
  if (bytes.is_unlimited()) return "unlimited";
  for (const Suffix& suffix : suffixes | std::views::drop(1) | std::views::reverse) {
    const auto unit = static_cast<std::int64_t>(
        evaluate({1, suffix.tens, suffix.twos}, Bytes::unlimited().value).value);
    if (bytes && bytes.value % unit == 0)
      return fmt::format("{}{}", bytes.value / unit, suffix.text);
  }
  return "0";
}

}  // namespace tenure
