#include "simulator/histories/sacct_table.hpp"

#include <algorithm>
#include <array>

#include "base/contains.hpp"
#include "base/text.hpp"

namespace tenure::simulator {
namespace {

constexpr std::size_t most_titles = 50;
constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
constexpr std::array<std::string_view, 8> free_texts{"jobname",       "comment",     "submitline",
                                                     "workdir",       "constraints", "admincomment",
                                                     "systemcomment", "extra"};
constexpr std::array<std::string_view, 7> with_commas{
    "alloctres", "reqtres", "allocgres", "reqgres", "nodelist", "partition", "flags"};

bool is_rule(std::string_view line) {
  return line.contains("--") && line.find_first_not_of("- ") == nowhere;
}

std::vector<std::pair<std::size_t, std::size_t>> spans_of(std::string_view rule) {
  std::vector<std::pair<std::size_t, std::size_t>> spans;
  for (std::size_t at = rule.find('-'); at != nowhere; at = rule.find('-', spans.back().second)) {
    spans.emplace_back(at, std::min(rule.find(' ', at), rule.size()));
  }
  return spans;
}

// What stands between the first two names.
std::string delimiter_of(std::string_view header) {
  const std::size_t from = header.find_first_not_of(letters, header.find_first_of(letters));
  std::string between(
      from == nowhere ? "" : header.substr(from, header.find_first_of(letters, from) - from));
  std::erase_if(between, [](char letter) { return letter == '"' || letter == ' '; });
  return between;
}

// A spreadsheet quotes a cell that has the delimiter. Anything else is taken as it stands.
std::optional<std::string> take_quoted(std::string_view& rest, std::string_view delimiter) {
  if (!rest.starts_with('"')) return std::nullopt;
  std::string cell;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] != '"' || rest.substr(at + 1).starts_with('"')) {
      cell += rest[rest[at] == '"' ? at++ : at];
    } else if (at + 1 == rest.size() || rest.substr(at + 1).starts_with(delimiter)) {
      rest.remove_prefix(at + 1);
      return cell;
    } else {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<SacctTable> SacctTable::find(std::span<const std::string_view> lines) {
  for (std::size_t at = 0; at < std::min(lines.size(), most_titles); ++at) {
    SacctTable table;
    table.header_line_ = at;
    table.header_ = trimmed(lines[at]);
    if (at + 1 < lines.size() && is_rule(lines[at + 1])) {
      table.spans_ = spans_of(lines[at + 1]);
    } else if (table.delimiter_ = delimiter_of(lines[at]); table.delimiter_.empty()) {
      continue;
    }
    for (const std::string& name : table.cells_of(lines[at]))
      table.names_.push_back(lower_case(name));
    // A prompt has the names too, after `--format=`.
    const bool are_names = std::ranges::all_of(table.names_, [](const std::string& name) {
      return name.find_first_not_of(std::string(letters) + "+") == nowhere;
    });
    if (are_names && (table.column("jobid") || table.column("jobidraw"))) return table;
  }
  return std::nullopt;
}

std::optional<std::size_t> SacctTable::column(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? std::nullopt : std::optional<std::size_t>(found - names_.begin());
}

bool SacctTable::is_furniture(std::string_view line) const {
  if (trimmed(line) == header_ || is_rule(line)) return true;
  if (delimiter_.empty())
    return line.size() <= spans_.back().first &&
           (trimmed(line).empty() || std::isdigit(trimmed(line)[0]) == 0);
  return line.find_first_not_of(delimiter_ + " ") == nowhere ||
         (!line.contains(delimiter_) && !whole_number(line));
}

SacctTable::Cells SacctTable::cells_of(std::string_view line) const {
  Cells cells;
  for (const auto& [from, to] : spans_) {
    cells.emplace_back(from < line.size() ? trimmed(line.substr(from, to - from)) : "");
  }
  for (bool goes_on = spans_.empty(); goes_on;) {
    if (auto quoted = take_quoted(line, delimiter_)) {
      cells.push_back(*std::move(quoted));
    } else {
      const std::size_t end = std::min(line.find(delimiter_), line.size());
      cells.emplace_back(trimmed(line.substr(0, end)));
      line.remove_prefix(end);
    }
    goes_on = !line.empty();
    if (goes_on) line.remove_prefix(delimiter_.size());
  }
  return cells;
}

std::vector<SacctTable::Cells> SacctTable::readings_of(std::string_view line) const {
  const Cells cells = cells_of(line);
  if (cells.size() <= names_.size())
    return cells.size() == names_.size() ? std::vector<Cells>{cells} : std::vector<Cells>{};
  const auto surplus = static_cast<std::ptrdiff_t>(cells.size() - names_.size());
  std::vector<Cells> readings;
  for (std::ptrdiff_t wide = 0; wide < std::ssize(names_); ++wide) {
    if (!contains(free_texts, names_[wide]) &&
        (delimiter_ != "," || !contains(with_commas, names_[wide])))
      continue;
    Cells& reading = readings.emplace_back(cells);
    const auto first = reading.begin() + wide;
    *first = fmt::to_string(fmt::join(first, first + surplus + 1, delimiter_));
    reading.erase(first + 1, first + surplus + 1);
  }
  return readings;
}

}  // namespace tenure::simulator
