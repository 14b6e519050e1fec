#include <charconv>
#include <cmath>

#include "base/json_value.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace tenure {

Result<bool> parse_bool(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return fail(Fault::invalid, "{} is neither true nor false", in_quotes(text));
}

Result<std::int64_t> parse_integer(std::string_view text) {
  text = trimmed(text);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc::result_out_of_range) {
    return fail(Fault::invalid, "{} has too many digits; the limit is 18", in_quotes(text));
  }
  // Spreadsheets and data frames write 2 as 2.0.
  const std::string_view rest(end, text.end());
  const bool whole = rest.empty() || (rest.starts_with('.') &&
                                      rest.find_first_not_of('0', 1) == std::string_view::npos);
  if (error == std::errc{} && whole) return number;
  return fail(Fault::invalid, "{} is not a whole number", in_quotes(text));
}

namespace codec {
namespace {

Result<double> parse_double(std::string_view text) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc{} && end == text.end() && std::isfinite(number)) return number;
  return fail(Fault::invalid, "{} is not a number", in_quotes(text));
}

Value encode_scalar(bool value) { return value; }
Value encode_scalar(double value) { return value; }
Value encode_scalar(Duration value) { return value.count(); }

template <class Unit>
Value encode_scalar(Amount<Unit> amount) {
  if (amount.is_unlimited()) return nullptr;
  if (std::is_same_v<Amount<Unit>, Bytes>) return amount.value;
  if (amount.value % 1000 == 0) return amount.value / 1000;
  return static_cast<double>(amount.value) / 1000;
}

// What only Tenure itself writes: an amount that no person may give.
template <class T>
std::optional<T> any_amount(const Value& from) {
  if constexpr (requires { T::unlimited(); }) {
    if (from.is_null()) return T::unlimited();
  }
  if constexpr (std::is_same_v<T, Bytes> || std::is_same_v<T, Duration>) {
    if (from.is_int64()) return T{from.get_int64()};
  } else if constexpr (requires { T::unlimited(); }) {
    if (from.is_number()) return T{std::llround(from.to_number<double>() * 1000)};
  }
  return {};
}

template <class T>
std::optional<T> as_it_is(const Value& from) {
  if constexpr (std::is_same_v<T, bool>) {
    if (from.is_bool()) return from.get_bool();
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (from.is_string()) return std::string(from.get_string());
  }
  return {};
}

struct Accepted {
  std::string_view kind;  // for messages
  bool booleans = false;
  bool numbers = false;
  bool strings = false;
};

// A scalar that needs parsing is read from its text, so `2` and `"2"` cannot come to differ.
Result<std::string> text_of(const Value& from, const Accepted& accepted, const Place& place) {
  if (from.is_string() && (accepted.strings || place.reading->scalars_as_text)) {
    return std::string(from.get_string());
  }
  if ((from.is_bool() && accepted.booleans) || (from.is_number() && accepted.numbers)) {
    return write_json(from);
  }
  return place.expected(accepted.kind, from);
}

template <class T>
class Scalar final : public Codec {
 public:
  Scalar(Accepted accepted, Result<T> (*parse)(std::string_view), std::string_view schema)
      : accepted_(accepted), parse_(parse), schema_(schema) {}

  void encode(const void* from, Sink& sink) const override {
    const T& value = *static_cast<const T*>(from);
    if constexpr (std::is_same_v<T, std::string>) {
      sink.string(value);
    } else if constexpr (std::is_same_v<T, Time>) {
      sink.string(to_text(value));
    } else {
      sink.value(encode_scalar(value));
    }
  }

  [[nodiscard]] bool is_null([[maybe_unused]] const void* from) const override {
    if constexpr (requires { T::unlimited(); }) return static_cast<const T*>(from)->is_unlimited();
    return false;
  }

  Result<> decode(const Value& from, void* into, const Place& place) const override {
    auto known = as_it_is<T>(from);
    if (!known && place.reading->any_amount) known = any_amount<T>(from);
    Result<T> parsed = known ? *std::move(known) : parse_(TRY(text_of(from, accepted_, place)));
    if (!parsed) return place.fail(parsed.error().message);
    *static_cast<T*>(into) = *std::move(parsed);
    return {};
  }

  Value schema(Schemas& /*schemas*/) const override { return parse_json(schema_).value(); }

 private:
  Accepted accepted_;
  Result<T> (*parse_)(std::string_view);
  std::string_view schema_;
};

class Integer final : public Codec {
 public:
  Integer(NumberAccess access, std::int64_t least, std::int64_t most)
      : access_(access), least_(least), most_(most) {}

  void encode(const void* from, Sink& sink) const override { sink.value(access_.get(from)); }

  Result<> decode(const Value& from, void* into, const Place& place) const override {
    const Result<std::int64_t> number =
        from.is_int64()
            ? from.get_int64()
            : parse_integer(TRY(text_of(from, {.kind = "a whole number", .numbers = true}, place)));
    if (!number) return place.fail(number.error().message);
    if (*number < least_)
      return place.fail(fmt::format("{} is under the least, {}", *number, least_));
    if (*number > most_)
      return place.fail(fmt::format("{} is over the limit of {}", *number, most_));
    access_.set(into, *number);
    return {};
  }

  Value schema(Schemas& /*schemas*/) const override { return json::object{{"type", "integer"}}; }

 private:
  NumberAccess access_;
  std::int64_t least_;
  std::int64_t most_;
};

class Raw final : public Codec {
 public:
  void encode(const void* from, Sink& sink) const override {
    sink.value(*static_cast<const Value*>(from));
  }
  [[nodiscard]] bool is_null(const void* from) const override {
    return static_cast<const Value*>(from)->is_null();
  }
  Result<> decode(const Value& from, void* into, const Place& /*place*/) const override {
    *static_cast<Value*>(into) = from;
    return {};
  }
  Value schema(Schemas& /*schemas*/) const override { return json::object{}; }
  [[nodiscard]] bool may_be_left_out() const override { return true; }
};

// Its elements have no addresses, so it cannot be reached as other lists are.
class Booleans final : public Codec {
 public:
  void encode(const void* from, Sink& sink) const override {
    sink.open(Sink::Shape::list);
    for (const bool element : *static_cast<const std::vector<bool>*>(from)) sink.value(element);
    sink.close(Sink::Shape::list);
  }
  Result<> decode(const Value& from, void* into, const Place& place) const override {
    std::vector<Value> elements;
    TRY(of<std::vector<Value>>().decode(from, &elements, place));
    std::vector<bool> list;
    for (const Value& element : elements) {
      bool value = false;
      TRY(of<bool>().decode(element, &value, place.at(list.size())));
      list.push_back(value);
    }
    *static_cast<std::vector<bool>*>(into) = std::move(list);
    return {};
  }
  Value schema(Schemas& schemas) const override {
    return json::object{{"type", "array"}, {"items", of<bool>().schema(schemas)}};
  }
  [[nodiscard]] bool may_be_left_out() const override { return true; }
};

Accepted number_or_string(std::string_view kind) {
  return {.kind = kind, .numbers = true, .strings = true};
}

}  // namespace

const Codec& make_integer(NumberAccess access, std::int64_t least, std::uint64_t most) {
  const auto limit = std::min<std::uint64_t>(most, std::numeric_limits<std::int64_t>::max());
  return *new Integer(access, least, static_cast<std::int64_t>(limit));
}

const Codec& make(For<bool> /*type*/) {
  return *new Scalar<bool>({.kind = "true or false", .booleans = true}, parse_bool,
                           R"({"type": "boolean"})");
}

const Codec& make(For<double> /*type*/) {
  return *new Scalar<double>({.kind = "a number", .numbers = true}, parse_double,
                             R"({"type": "number"})");
}

const Codec& make(For<std::string> /*type*/) {
  return *new Scalar<std::string>(
      {.kind = "text", .strings = true},
      [](std::string_view text) -> Result<std::string> { return std::string(text); },
      R"({"type": "string"})");
}

const Codec& make(For<MilliGpu> /*type*/) {
  return *new Scalar<MilliGpu>(
      number_or_string("a number of GPUs"), parse_gpus,
      R"({"type": ["number", "string"], "description": "GPUs, such as 0.25. Answers give a number."})");
}

const Codec& make(For<MilliCpu> /*type*/) {
  return *new Scalar<MilliCpu>(
      number_or_string("a number of CPUs"), parse_cpus,
      R"({"type": ["number", "string"], "description": "CPUs, or like 500m. Answers give a number."})");
}

const Codec& make(For<Bytes> /*type*/) {
  return *new Scalar<Bytes>(
      number_or_string("a size"), parse_bytes,
      R"({"type": ["integer", "string"], "description": "Bytes, or like 16Gi. Answers give bytes."})");
}

const Codec& make(For<Duration> /*type*/) {
  return *new Scalar<Duration>(
      number_or_string("a duration"), parse_duration,
      R"({"type": ["integer", "string"], "description": "Seconds, or like 1h30m. Answers give seconds."})");
}

const Codec& make(For<Time> /*type*/) {
  return *new Scalar<Time>({.kind = "an RFC 3339 time", .strings = true}, parse_time,
                           R"({"type": "string", "format": "date-time"})");
}

const Codec& make(For<Value> /*type*/) { return *new Raw; }

const Codec& make(For<std::vector<bool>> /*type*/) { return *new Booleans; }

}  // namespace codec
}  // namespace tenure
