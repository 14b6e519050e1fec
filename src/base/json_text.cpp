#include <algorithm>
#include <array>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <charconv>
#include <cmath>

#include <boost/json/monotonic_resource.hpp>
#include "base/json_value.hpp"
#include "base/text.hpp"

namespace tenure {
namespace {

constexpr std::size_t deepest = 64;
constexpr std::size_t scratch_bytes = 4096;  // enough for most records

// Boost.JSON reads 0.3 as 0.30000000000000004, and writes 100.0 as 1E2.
std::string decimal(double number) {
  if (!std::isfinite(number)) return "null";
  const std::string rounded = fmt::format("{:.15g}", number);
  std::from_chars(rounded.data(), rounded.data() + rounded.size(), number);
  std::array<char, 400> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr};
}

class Writer {
 public:
  explicit Writer(Layout layout) : indented_(layout == Layout::indented) {}

  std::string text(const json::value& value) && {
    write(value);
    return is_utf8(text_) ? std::move(text_) : repaired_utf8(text_);
  }

 private:
  void write(const json::value& value) {
    switch (value.kind()) {
      case json::kind::null: text_ += "null"; break;
      case json::kind::bool_: text_ += value.get_bool() ? "true" : "false"; break;
      case json::kind::int64: text_ += std::to_string(value.get_int64()); break;
      case json::kind::uint64: text_ += std::to_string(value.get_uint64()); break;
      case json::kind::double_: text_ += decimal(value.get_double()); break;
      case json::kind::string: write_string(value.get_string()); break;
      case json::kind::array: write_all('[', value.get_array(), ']'); break;
      case json::kind::object: write_all('{', value.get_object(), '}'); break;
    }
  }

  void write(const json::key_value_pair& member) {
    write_string(member.key());
    text_ += indented_ ? ": " : ":";
    write(member.value());
  }

  void write_string(std::string_view string) {
    const auto is_plain = [](unsigned char byte) {
      return byte >= ' ' && byte != '"' && byte != '\\';
    };
    if (std::ranges::all_of(string, is_plain)) {
      text_ += '"';
      text_ += string;
      text_ += '"';
    } else {
      text_ += json::serialize(json::string_view(string));
    }
  }

  template <class Elements>
  void write_all(char open, const Elements& elements, char close) {
    text_ += open;
    ++depth_;
    for (const auto& element : elements) {
      if (&element != elements.begin()) text_ += ',';
      break_line();
      write(element);
    }
    --depth_;
    if (!elements.empty()) break_line();
    text_ += close;
  }

  void break_line() {
    if (indented_) text_.append("\n").append(2 * depth_, ' ');
  }

  bool indented_;
  std::size_t depth_ = 0;
  std::string text_;
};

Result<json::value> parse_into(json::storage_ptr memory, std::string_view text) {
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  json::parse_options options;
  options.max_depth = deepest;
  std::array<unsigned char, scratch_bytes> stack;  // NOLINT(*-member-init): it is only written to
  json::parser parser({}, options, stack.data(), stack.size());
  parser.reset(std::move(memory));
  json::error_code error;
  const std::size_t read = parser.write(text.data(), text.size(), error);
  if (!error) return parser.release();
  if (error == json::error::too_deep) {
    return fail(Fault::invalid, "the JSON is nested over the limit of {} levels", deepest);
  }
  return fail(Fault::invalid, "line {}: not valid JSON: {}",
              1 + std::ranges::count(text.substr(0, read), '\n'), error.message());
}

}  // namespace

Result<json::value> parse_json(std::string_view text) { return parse_into({}, text); }

std::string write_json(const json::value& value, Layout layout) {
  return Writer(layout).text(value);
}

std::string codec::write_text(const Codec& codec, const void* from, Layout layout) {
  return write_json(codec.encode(from), layout);
}

Result<> codec::read_text(const Codec& codec, std::string_view text, void* into,
                          const Reading& reading) {
  json::monotonic_resource memory(scratch_bytes);
  return codec.decode(TRY(parse_into(&memory, text)), into, {.reading = &reading});
}

}  // namespace tenure
