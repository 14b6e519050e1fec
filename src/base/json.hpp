#pragma once

// JSON text to and from C++ values. One list of fields gives encoding, decoding and a schema:
//
//   struct Job { std::string name; std::optional<MilliGpu> gpus; bool protected_ = false; };
//   BOOST_DESCRIBE_STRUCT(Job, (), (name, gpus, protected_))
//
// | C++                               | JSON                                                    |
// |-----------------------------------|---------------------------------------------------------|
// | bool, integers, double, string    | the same                                                |
// | described enum, described struct  | a word, an object; a name's last underscore is dropped  |
// | optional                          | left out when empty; null reads as empty                |
// | vector, map with string keys      | an array, an object; may be left out                    |
// | Id, Bytes, Duration (seconds)     | an integer; the last two also read `16Gi` and `1h30m`   |
// | MilliGpu, MilliCpu, Resources     | a number such as 0.25; also reads `500m`                |
// | Time                              | RFC 3339                                                |
//
// Any other member is required. An unlimited amount is written as null.
// This header does without Boost.JSON; base/json_value.hpp has its values, and schemas.

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json_codec.hpp"

namespace tenure {

enum class Layout : std::uint8_t { compact, indented };

namespace codec {
std::string write_text(const Codec& codec, const void* from, Layout layout);
Result<> read_text(const Codec& codec, std::string_view text, void* into, const Reading& reading);
}  // namespace codec

template <class T>
std::string to_json_text(const T& value, Layout layout = Layout::compact) {
  return codec::write_text(codec::of<T>(), &value, layout);
}

// An error names the path, the value and the limit, or the nearest known key.
template <class T>
Result<T> from_json_text(std::string_view text, const Reading& reading = {}) {
  T value{};
  TRY(codec::read_text(codec::of<T>(), text, &value, reading));
  return value;
}

// The keys of a described struct, as JSON has them.
template <codec::DescribedStruct T>
std::vector<std::string_view> keys_of() {
  return codec::of<T>().keys();
}

// The word for a described enum's value, as JSON has it.
template <codec::DescribedEnum Enum>
std::string_view to_word(Enum value) {
  return codec::words_of<Enum>().word(static_cast<int>(value));
}

template <codec::DescribedEnum Enum>
Result<Enum> parse_word(std::string_view word) {
  return static_cast<Enum>(TRY(codec::words_of<Enum>().value(word)));
}

// Reads `true` and `false`, and also yes, no, on, off, 1 and 0, in any case.
Result<bool> parse_bool(std::string_view text);

Result<std::int64_t> parse_integer(std::string_view text);

}  // namespace tenure
