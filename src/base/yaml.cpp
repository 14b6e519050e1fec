#include "base/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <cmath>
#include <sstream>

#include "base/contains.hpp"
#include "base/file.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace tenure {
namespace {

constexpr std::size_t longest_key = 256;

// What a value would cost to copy, and how deep it goes.
struct Weight {
  std::size_t values = 0;
  std::size_t bytes = 0;
  std::size_t depth = 0;
};

// By the rules of YAML 1.1, in which `off` is false and `0644` is octal.
json::value typed(const std::string& text) {
  const auto is_among = [&](std::string_view words) { return contains(split(words, ' '), text); };
  if (is_among("true True TRUE yes Yes YES on On ON y Y")) return true;
  if (is_among("false False FALSE no No NO off Off OFF n N")) return false;
  if (text.empty() || text.find_first_not_of("+-.0123456789abcdefABCDEFx") != std::string::npos) {
    return json::string_view(text);
  }
  char* end = nullptr;
  errno = 0;
  const std::int64_t whole = std::strtoll(text.c_str(), &end, 0);
  if (*end == '\0' && errno == 0) return whole;
  const double real = std::strtod(text.c_str(), &end);
  return *end == '\0' && std::isfinite(real) ? json::value(real) : json::string_view(text);
}

enum class Dialect : std::uint8_t { one_document, manifests };

// Builds JSON from the parser's events. Throwing is the only way to stop the parser.
class Builder final : public YAML::EventHandler {
 public:
  explicit Builder(Dialect dialect) : dialect_(dialect) {}

  std::vector<YamlDocument> finish() && { return std::move(finished_); }

  void OnDocumentStart(const YAML::Mark& mark) override { documents_start_ = mark; }
  void OnDocumentEnd() override {
    // The parser makes no progress past a stray comma, and would report documents for ever.
    if (documents_start_.pos == previous_start_) stop(documents_start_, "unexpected character");
    previous_start_ = documents_start_.pos;
    if (!document_.root.is_null()) finished_.push_back(std::exchange(document_, {}));
  }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!open_.empty()) add(mark, anchor, nullptr, {1});
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (expects_key()) open_.back().merges = text == "<<" && tag == "?";
    const bool has_type = dialect_ == Dialect::manifests && tag == "?" && !expects_key();
    add(mark, anchor, has_type ? typed(text) : json::string_view(text), {1, text.size()});
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) stop(mark, "an alias cannot be used inside its own anchor");
    add(mark, YAML::NullAnchor, found->second.value, found->second.weight);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, json::array{});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(mark, anchor, json::object{});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    json::value value;
    std::string path;
    YAML::Mark mark;
    YAML::anchor_t anchor = YAML::NullAnchor;
    Weight before;  // the document's, when this began
    std::size_t depth = 0;
    std::optional<std::string> key;  // one that awaits its value
    bool merges = false;             // that key is `<<`
    json::object inherited;
  };
  struct Anchored {
    json::value value;
    Weight weight;
  };

  [[noreturn]] static void stop(const YAML::Mark& mark, const std::string& cause) {
    throw YAML::ParserException(mark, cause);
  }

  [[nodiscard]] bool expects_key() const {
    return !open_.empty() && open_.back().value.is_object() && !open_.back().key;
  }

  [[nodiscard]] std::string next_path() const {
    if (open_.empty()) return {};
    const Open& parent = open_.back();
    if (parent.value.is_array()) return path_to(parent.path, parent.value.get_array().size());
    return path_to(parent.path, parent.key.value_or(""));
  }

  void count(const YAML::Mark& mark, const Weight& weight) {
    total_.values += weight.values;
    total_.bytes += weight.bytes;
    if (total_.values > most_yaml_values ||
        std::cmp_greater(total_.bytes, 4 * largest_yaml.value)) {
      stop(mark, fmt::format("with aliases expanded, the file passes the limit of {} values or {}",
                             most_yaml_values, to_text(largest_yaml * 4)));
    }
    if (open_.size() + weight.depth > deepest_yaml) {
      stop(mark, fmt::format("nesting passes the limit of {} levels", deepest_yaml));
    }
  }

  void open(const YAML::Mark& mark, YAML::anchor_t anchor, json::value empty) {
    const Weight before = total_;
    count(mark, {.values = 1, .depth = 1});
    open_.push_back({std::move(empty), next_path(), mark, anchor, before});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    for (auto& [key, value] : done.inherited) done.value.get_object().emplace(key, value);
    const Weight weight{total_.values - done.before.values, total_.bytes - done.before.bytes,
                        done.depth + 1};
    total_ = done.before;
    add(done.mark, done.anchor, std::move(done.value), weight);
  }

  void add(const YAML::Mark& mark, YAML::anchor_t anchor, json::value value, const Weight& weight) {
    count(mark, weight);
    if (anchor != YAML::NullAnchor) anchors_.insert_or_assign(anchor, Anchored{value, weight});
    if (open_.empty()) {
      if (dialect_ == Dialect::manifests) {
        note_line(mark);
      } else if (!finished_.empty()) {
        stop(mark, "a second document begins; a file holds one");
      }
      document_.root = std::move(value);
      return;
    }
    Open& parent = open_.back();
    parent.depth = std::max(parent.depth, weight.depth);
    if (parent.value.is_array()) {
      note_line(mark);
      parent.value.get_array().push_back(std::move(value));
    } else if (!parent.key) {
      take_key(mark, value);
    } else {
      take_value(mark, std::move(value));
    }
  }

  void take_key(const YAML::Mark& mark, const json::value& key) {
    Open& parent = open_.back();
    if (!key.is_string() || key.get_string().size() > longest_key) {
      stop(mark, fmt::format("a key must be text of up to {} bytes", longest_key));
    }
    parent.key = key.get_string();
    if (parent.value.get_object().contains(*parent.key)) {
      stop(mark, fmt::format("the key {} is already given on line {}", in_quotes(*parent.key),
                             document_.lines.line_of(next_path())));
    }
    note_line(mark);
  }

  void take_value(const YAML::Mark& mark, json::value value) {
    Open& parent = open_.back();
    const std::string key = std::exchange(parent.key, {}).value_or("");
    if (!std::exchange(parent.merges, false)) {
      parent.value.get_object().emplace(key, std::move(value));
      return;
    }
    json::array sources = value.is_array() ? value.get_array() : json::array(1, value);
    for (const json::value& source : sources) {
      if (!source.is_object()) stop(mark, "'<<' takes keys with values, or a list of such");
      for (const auto& [name, held] : source.get_object()) parent.inherited.emplace(name, held);
    }
  }

  // Paths count as bytes too, or long keys over many small values could fill the memory.
  void note_line(const YAML::Mark& mark) {
    std::string path = next_path();
    path_bytes_ += path.size();
    if (std::cmp_greater(path_bytes_, 8 * largest_yaml.value)) stop(mark, "the keys are too long");
    document_.lines.add(std::move(path), mark.line + 1);
  }

  Dialect dialect_;
  std::vector<YamlDocument> finished_;
  YamlDocument document_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  Weight total_;
  std::size_t path_bytes_ = 0;
  YAML::Mark documents_start_;
  int previous_start_ = -1;
};

// The parser's own words do not tell people what to change.
std::string advice(std::string_view cause) {
  using namespace YAML::ErrorMsg;
  if (cause == END_OF_SEQ_FLOW) return "a ']' or a comma is missing here or above";
  if (cause == END_OF_MAP_FLOW) return "a '}' or a comma is missing here or above";
  if (cause == END_OF_MAP || cause == END_OF_SEQ || cause == MAP_VALUE || cause == BLOCK_ENTRY ||
      cause == UNKNOWN_TOKEN) {
    return "this is not valid YAML; indent with plain spaces, line up keys and dashes, and put "
           "quotes "
           "around text that has ': ' in it";
  }
  return printable(cause);
}

// YAML ends a line at a lone carriage return too, but the parser would run a comment past it.
std::string with_line_feeds(std::string text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

Result<std::vector<YamlDocument>> parse(std::string_view bytes, Dialect dialect) {
  if (std::cmp_greater(bytes.size(), largest_yaml.value)) {
    return fail(Fault::too_large, "the file's {} bytes are over the limit of {}", bytes.size(),
                to_text(largest_yaml));
  }
  std::istringstream text(with_line_feeds(TRY(decode_text(bytes))));
  try {
    YAML::Parser parser(text);
    Builder builder(dialect);
    while (parser.HandleNextDocument(builder)) {
    }
    return std::move(builder).finish();
  } catch (const YAML::Exception& error) {
    return SourceLines::fail(error.mark.line + 1, "", advice(error.msg));
  }
}

}  // namespace

Result<YamlDocument> parse_yaml(std::string_view bytes) {
  std::vector<YamlDocument> documents = TRY(parse(bytes, Dialect::one_document));
  return documents.empty() ? YamlDocument{json::object{}} : std::move(documents.front());
}

Result<std::vector<YamlDocument>> parse_manifests(std::string_view bytes) {
  return parse(bytes, Dialect::manifests);
}

}  // namespace tenure
