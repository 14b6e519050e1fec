#include "platform/scratch/directives.hpp"

#include <filesystem>
#include <map>
#include <ranges>

#include "base/contains.hpp"
#include "base/nearest.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"

namespace tenure::platform {
namespace {

using Known = std::vector<std::string_view>;
using Options = std::map<std::string, std::string, std::less<>>;

constexpr std::string_view prefix = "#DW";
constexpr std::size_t most_transfers = 256;
constexpr std::size_t longest_path = 4000;

Result<Options> options_of(std::span<const std::string> words, const Known& known) {
  Options options;
  for (const std::string& word : words) {
    const std::size_t sign = word.find('=');
    if (sign == std::string::npos || sign + 1 == word.size()) {
      return fail(Fault::invalid,
                  "{} is not of the form name=value. A value that has spaces needs quotes",
                  in_quotes(word));
    }
    const std::string name = word.substr(0, sign);
    if (!contains(known, name))
      return fail(Fault::invalid, "{}", unknown_word("option", name, known));
    if (!options.emplace(name, word.substr(sign + 1)).second) {
      return fail(Fault::invalid, "{} is given twice", name);
    }
  }
  return options;
}

Result<std::string> required(const Options& options, std::string_view name, std::string_view like) {
  if (const auto found = options.find(name); found != options.end()) return found->second;
  return fail(Fault::invalid, "it needs {}=, as in {}={}", name, name, like);
}

// As Slurm reads it, which counts the same number against the pool: G and GiB are binary, and GB
// is decimal. It would misread a fraction.
Result<Bytes> parse_capacity(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string unit = lower_case(text.substr(digits));
  const std::size_t power = std::string_view("kmgtp").find(unit.substr(0, 1));
  const std::string rest = unit.empty() ? "?" : unit.substr(1);
  if (digits == 0 || power == std::string_view::npos || !contains(Known{"", "ib", "b"}, rest)) {
    return fail(Fault::invalid,
                "capacity={} must be a whole number with a unit, as in 500GiB or 2TB",
                printable(text.substr(0, 40)));
  }
  std::int64_t bytes = parse_integer(text.substr(0, digits)).value_or(INT64_MAX);
  for (std::size_t i = 0; i <= power && bytes <= largest_quantity.memory.value; ++i) {
    if (__builtin_mul_overflow(bytes, rest == "b" ? 1000 : 1024, &bytes)) bytes = INT64_MAX;
  }
  if (bytes == 0 || bytes > largest_quantity.memory.value) {
    return fail(Fault::invalid, "capacity={} must be more than nothing, and at most 64PiB",
                text.substr(0, 40));
  }
  return Bytes{bytes};
}

Result<> read_jobdw(std::span<const std::string> words, scratch::Wish& wish) {
  Options options = TRY(options_of(words, {"type", "capacity", "pool", "access_mode"}));
  for (const auto& [name, only] : {std::pair("type", "scratch"), {"access_mode", "striped"}}) {
    if (!options.contains(name) || options[name] == only) continue;
    return fail(Fault::invalid, "{0} is {1}, and only {0}={2} is offered", name,
                in_quotes(options[name]), only);
  }
  wish.capacity = TRY(parse_capacity(TRY(required(options, "capacity", "500GiB"))));
  wish.pool = options["pool"];
  return {};
}

// No shell reads these lines.
Result<> check_no_variable(std::string_view name, const std::string& path) {
  for (const char* variable : {"USER", "HOME", "SLURM_", "DW_"}) {
    if (!path.contains(fmt::format("${}", variable)) &&
        !path.contains(fmt::format("${{{}", variable))) {
      continue;
    }
    return fail(Fault::invalid,
                "{} is {}, but variables are not filled in there. Write %u for the user, and %j "
                "for the job's id",
                name, in_quotes(path));
  }
  return {};
}

Result<std::string> inside_path(std::string_view name, std::string_view path) {
  for (const std::string top : {"$DW_JOB_STRIPED", "${DW_JOB_STRIPED}"}) {
    if (path != top && !path.starts_with(top + "/")) continue;
    const std::filesystem::path rest = path.substr(top.size());
    if (contains(rest, "..")) break;
    TRY(check_no_variable(name, rest));
    const std::string normal = rest.relative_path().lexically_normal();
    return normal == "." ? "" : normal;
  }
  return fail(Fault::invalid, "{} is {}, and must be in $DW_JOB_STRIPED, with no '..'", name,
              in_quotes(path));
}

Result<scratch::Transfer> read_transfer(std::span<const std::string> words, bool is_inward) {
  const Options options = TRY(options_of(words, {"type", "source", "destination"}));
  const std::string type = TRY(required(options, "type", "directory"));
  if (type != "file" && type != "directory") {
    return fail(Fault::invalid, "type is {}, and must be file or directory", in_quotes(type));
  }
  const std::string_view outer = is_inward ? "source" : "destination";
  const std::string_view inner = is_inward ? "destination" : "source";
  scratch::Transfer transfer{
      TRY(outside_path(outer, TRY(required(options, outer, "/home/%u/data")))),
      TRY(inside_path(inner, TRY(required(options, inner, "$DW_JOB_STRIPED/data")))),
      type == "directory"};
  if (std::max(transfer.outside.size(), transfer.inside.size()) <= longest_path) return transfer;
  return fail(Fault::invalid, "a path can be {} bytes long at most", longest_path);
}

Result<> read_line(std::string_view rest, int number, StorageLines& lines) {
  if (rest.ends_with('\\')) return fail(Fault::invalid, "a #DW line cannot be continued");
  const std::vector<std::string> words = TRY(words_of(rest, Comments::between_words));
  const std::string verb = words.empty() ? "" : words.front();
  if (const Known verbs{"jobdw", "stage_in", "stage_out"}; !contains(verbs, verb)) {
    return fail(Fault::invalid, "{}", unknown_word("#DW directive", verb, verbs));
  }
  scratch::Wish& wish = lines.wish ? *lines.wish : lines.wish.emplace();
  const std::span options = std::span(words).subspan(1);
  if (verb == "jobdw") {
    if (std::exchange(lines.line, number) == 0) return read_jobdw(options, wish);
    return fail(Fault::invalid, "a job can have only one jobdw line");
  }
  if (wish.stage_in.size() + wish.stage_out.size() == most_transfers) {
    return fail(Fault::invalid, "a job can have {} stage lines at most", most_transfers);
  }
  const bool is_inward = verb == "stage_in";
  (is_inward ? wish.stage_in : wish.stage_out).push_back(TRY(read_transfer(options, is_inward)));
  return {};
}

// Slurm looks for the pool and the size by itself, in every line, and refuses with no reason.
Result<> check_for_slurm(std::string_view line) {
  if (!line.contains("stage_") || line.contains("jobdw")) {
    if (line.substr(0, line.find(" #")).find_first_of("\t\"'") == std::string_view::npos) return {};
    return fail(Fault::invalid, "Slurm would misread a tab or a quote in a jobdw line");
  }
  if (!line.contains("capacity=") && !line.contains("pool=")) return {};
  return fail(Fault::invalid, "Slurm would take pool= or capacity= in a path for the job's own");
}

bool looks_like_one(std::string_view bare) {
  const std::string word = lower_case(bare.substr(0, bare.find_first_of(" \t")));
  return contains(Known{"#dw", "#dwjobdw", "#dwstage_in", "#dwstage_out"}, word);
}

}  // namespace

Result<std::string> outside_path(std::string_view name, const std::string& path) {
  TRY(check_no_variable(name, path));
  if (path.starts_with('/') && !contains(std::filesystem::path(path), "..")) {
    return std::filesystem::path(path).lexically_normal();
  }
  return fail(Fault::invalid, "{} is {}, and must be an absolute path, with no '..'", name,
              in_quotes(path));
}

Result<StorageLines> read_storage_lines(std::string_view script, ReadFor reader) {
  const std::string text = as_run(script);
  StorageLines lines;
  int first_command = 0;
  int first_indented = 0;
  int first = 0;
  int number = 0;
  for (const auto piece : std::views::split(text, '\n')) {
    const std::string line = with_plain_spaces({piece.begin(), piece.end()});
    const std::string_view bare = trimmed(line);
    ++number;
    const auto refuse = [&](std::string_view why) {
      return fail(Fault::invalid, "line {}: {}", number, why);
    };
    if (!looks_like_one(bare)) {
      if (first_command == 0 && !bare.empty() && !bare.starts_with('#')) first_command = number;
      if (first_indented == 0 && !line.empty() && !line.starts_with('#')) first_indented = number;
    } else if (reader == ReadFor::nobody) {
      lines.notes.push_back(
          {number, fmt::format("{} is ignored: this site has no scratch.", in_quotes(bare))});
    } else if (first_command != 0) {
      lines.notes.push_back(
          {number, fmt::format("{} is ignored: it comes after the first command, on line {}.",
                               in_quotes(bare), first_command)});
    } else if (!line.starts_with(prefix) || std::isalpha(line[prefix.size()]) != 0) {
      return refuse("#DW must begin the line, in capitals, with a space after it");
    } else if (reader == ReadFor::slurm && first_indented != 0) {
      return refuse(fmt::format("Slurm would not see this, since line {} begins with a space",
                                first_indented));
    } else if (reader == ReadFor::slurm && line.size() != piece.size()) {
      return refuse("it has a no-break space, which Slurm would not take for a space");
    } else if (const Result<> read = read_line(bare.substr(prefix.size()), number, lines); !read) {
      return refuse(read.error().message);
    } else if (const Result<> fit = check_for_slurm(bare); !fit && reader == ReadFor::slurm) {
      return refuse(fit.error().message);
    } else if (first == 0) {
      first = number;
    }
  }
  if (first == 0 || lines.line != 0) return lines;
  return fail(Fault::invalid, "line {}: staging needs a line such as `#DW jobdw capacity=500GiB`",
              first);
}

}  // namespace tenure::platform
