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
constexpr std::size_t usual_bytes = 1000;

// Boost.JSON reads 0.3 as 0.30000000000000004, and writes 100.0 as 1E2.
std::string decimal(double number) {
  if (!std::isfinite(number)) return "null";
  const std::string rounded = fmt::format("{:.15g}", number);
  std::from_chars(rounded.data(), rounded.data() + rounded.size(), number);
  std::array<char, 400> text{};
  return {text.data(),
          std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr};
}

class Writer final : public codec::Sink {
 public:
  explicit Writer(Layout layout) : indented_(layout == Layout::indented) {
    text_.reserve(usual_bytes);
  }

  std::string text() && { return is_utf8(text_) ? std::move(text_) : repaired_utf8(text_); }

  void value(const json::value& whole) override {
    switch (whole.kind()) {
      case json::kind::null: return put("null");
      case json::kind::bool_: return put(whole.get_bool() ? "true" : "false");
      case json::kind::int64: return put(std::to_string(whole.get_int64()));
      case json::kind::uint64: return put(std::to_string(whole.get_uint64()));
      case json::kind::double_: return put(decimal(whole.get_double()));
      case json::kind::string: return string(whole.get_string());
      case json::kind::array:
        open(Shape::list);
        for (const json::value& element : whole.get_array()) value(element);
        return close(Shape::list);
      case json::kind::object:
        open(Shape::object);
        for (const json::key_value_pair& member : whole.get_object()) {
          key(member.key());
          value(member.value());
        }
        return close(Shape::object);
    }
  }

  void string(std::string_view text) override {
    const auto is_plain = [](unsigned char byte) {
      return byte >= ' ' && byte != '"' && byte != '\\';
    };
    if (!std::ranges::all_of(text, is_plain)) return put(json::serialize(json::string_view(text)));
    put("\"");
    text_ += text;
    text_ += '"';
  }

  void open(Shape shape) override {
    put(shape == Shape::list ? "[" : "{");
    ++depth_;
    last_ = Piece::bracket;
  }

  void key(std::string_view name) override {
    string(name);
    text_ += ':';
    if (indented_) text_ += ' ';
    last_ = Piece::key;
  }

  void close(Shape shape) override {
    --depth_;
    if (last_ == Piece::value) break_line();
    text_ += shape == Shape::list ? ']' : '}';
    last_ = Piece::value;
  }

 private:
  enum class Piece : std::uint8_t { key, bracket, value };

  void put(std::string_view start) {
    if (last_ == Piece::value) text_ += ',';
    if (last_ != Piece::key) break_line();
    text_ += start;
    last_ = Piece::value;
  }

  void break_line() {
    if (indented_) text_.append("\n").append(2 * depth_, ' ');
  }

  bool indented_;
  std::size_t depth_ = 0;
  Piece last_ = Piece::key;  // the document itself needs nothing before it either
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
  return to_json_text(value, layout);
}

std::string codec::write_text(const Codec& codec, const void* from, Layout layout) {
  Writer writer(layout);
  codec.encode(from, writer);
  return std::move(writer).text();
}

Result<> codec::read_text(const Codec& codec, std::string_view text, void* into,
                          const Reading& reading) {
  json::monotonic_resource memory(scratch_bytes);
  return codec.decode(TRY(parse_into(&memory, text)), into, {.reading = &reading});
}

}  // namespace tenure
