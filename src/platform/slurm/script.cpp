#include "platform/slurm/script.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/contains.hpp"
#include "base/nearest.hpp"
#include "base/text.hpp"

namespace tenure::platform {
namespace {

constexpr std::string_view prefix = "#SBATCH";

// All of sbatch's options, since any may be cut to a beginning that no other has.
const std::vector<std::string_view> long_names = split(
    "account acctg-freq array batch bb bbf begin chdir cluster-constraint clusters comment "
    "constraint container container-id contiguous core-spec cores-per-socket cpu-freq cpus-per-gpu "
    "cpus-per-task deadline delay-boot dependency distribution error exclude exclusive export "
    "export-file extra-node-info get-user-env gid gpu-bind gpu-freq gpus gpus-per-node "
    "gpus-per-socket gpus-per-task gres gres-flags help hint hold ignore-pbs input job-name "
    "kill-on-invalid-dep licenses mail-type mail-user mcs-label mem mem-bind mem-per-cpu "
    "mem-per-gpu mincpus network nice no-kill no-requeue nodefile nodelist nodes ntasks "
    "ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode output overcommit "
    "oversubscribe parsable partition power prefer priority profile propagate qos quiet reboot "
    "requeue reservation signal sockets-per-node spread-job switches test-only thread-spec "
    "threads-per-core time time-min tmp uid usage use-min-nodes verbose version wait "
    "wait-all-nodes wckey wrap",
    ' ');

const std::map<std::string_view, std::string_view> other_names{
    {"-A", "account"},
    {"-a", "array"},
    {"-b", "begin"},
    {"-B", "extra-node-info"},
    {"-C", "constraint"},
    {"-c", "cpus-per-task"},
    {"-D", "chdir"},
    {"-d", "dependency"},
    {"-e", "error"},
    {"-F", "nodefile"},
    {"-G", "gpus"},
    {"-H", "hold"},
    {"-i", "input"},
    {"-J", "job-name"},
    {"-k", "no-kill"},
    {"-L", "licenses"},
    {"-M", "clusters"},
    {"-m", "distribution"},
    {"-N", "nodes"},
    {"-n", "ntasks"},
    {"-O", "overcommit"},
    {"-o", "output"},
    {"-p", "partition"},
    {"-Q", "quiet"},
    {"-q", "qos"},
    {"-S", "core-spec"},
    {"-s", "oversubscribe"},
    {"-t", "time"},
    {"-v", "verbose"},
    {"-W", "wait"},
    {"-w", "nodelist"},
    {"-x", "exclude"},
    {"--workdir", "chdir"},
    {"--tasks", "ntasks"},
    {"--tasks-per-node", "ntasks-per-node"}};

Result<std::string> full_name(std::string_view written) {
  if (const auto other = other_names.find(written); other != other_names.end()) {
    return std::string(other->second);
  }
  const bool is_long = written.starts_with("--");
  const std::string_view name = written.substr(is_long ? 2 : 1);
  if (name.empty()) return fail(Fault::invalid, "{} lacks an option's name", in_quotes(written));
  if (!is_long || contains(long_names, name)) return std::string(name);
  std::vector<std::string_view> longer;
  std::ranges::copy_if(long_names, std::back_inserter(longer),
                       [&](std::string_view known) { return known.starts_with(name); });
  if (longer.size() <= 1) return std::string(longer.empty() ? name : longer.front());
  return fail(Fault::invalid, "{} could mean {}", in_quotes(written), listed(longer, "or"));
}

bool is_option(std::string_view word) {
  return word.starts_with('-') && (word.size() < 2 || word[1] < '0' || word[1] > '9');
}

Result<> read_line(std::string_view rest, int line, std::vector<Directive>& directives) {
  const std::vector<std::string> words = TRY(words_of(rest, Comments::anywhere));
  for (auto word = words.begin(); word != words.end();) {
    const std::string& option = *word++;
    if (option == "hetjob" || option == "packjob") {
      return fail(Fault::invalid, "a job's workers are all alike; submit each part by itself");
    }
    if (!is_option(option)) {
      return fail(Fault::invalid,
                  "{} is not an option. One begins with a plain - or --, and a value that has "
                  "spaces needs quotes",
                  in_quotes(option));
    }
    const bool is_long = option.starts_with("--");
    const std::size_t end = std::min(is_long ? option.find('=') : 2, option.size());
    Directive directive{.line = line, .written = option.substr(0, end)};
    directive.name = TRY(full_name(directive.written));
    if (end < option.size()) {
      directive.value = option.substr(is_long ? end + 1 : end);
    } else if (word != words.end() && !is_option(*word)) {
      directive.value = *word++;
    }
    directives.push_back(std::move(directive));
  }
  return {};
}

}  // namespace

Result<std::vector<std::string>> words_of(std::string_view line, Comments comments) {
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (letter == '#' && quote == 0 && (!in_word || comments == Comments::anywhere)) break;
    if (quote == 0 && (letter == ' ' || letter == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == '\\' && at + 1 < line.size()) {
      words.back() += line[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) return fail(Fault::invalid, "a {} is not closed", quote);
  return words;
}

std::string as_run(std::string_view script) {
  if (script.starts_with("\xEF\xBB\xBF")) script.remove_prefix(3);
  // Where there are line feeds, a lone carriage return is the script's own, as in a progress bar.
  const bool has_line_feeds = script.contains('\n');
  std::string text;
  for (const char letter : script) {
    while (letter == '\n' && text.ends_with('\r')) text.pop_back();
    text += letter == '\r' && !has_line_feeds ? '\n' : letter;
  }
  return text;
}

std::string with_plain_spaces(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    plain += letter;
    if (plain.ends_with("\xC2\xA0")) plain.replace(plain.size() - 2, 2, " ");
  }
  return plain;
}

std::vector<std::string> interpreter_of(std::string_view text) {
  text = trimmed(text);
  const std::string_view line =
      text.starts_with("#!") ? trimmed(text.substr(2, text.find('\n') - 2)) : "";
  if (line.empty()) return {"/bin/bash"};
  const std::size_t blank = line.find_first_of(" \t");
  if (blank == std::string_view::npos) return {std::string(line)};
  return {std::string(line.substr(0, blank)), std::string(trimmed(line.substr(blank)))};
}

Result<Header> read_header(std::string_view text) {
  Header header;
  int first_command = 0;
  int number = 0;
  const std::string plain = with_plain_spaces(text);
  for (const auto piece : std::views::split(plain, '\n')) {
    const std::string_view line(piece.begin(), piece.end());
    const std::string_view bare = trimmed(line);
    ++number;
    const auto ignore = [&](std::string_view why) {
      header.notes.push_back({number, fmt::format("{} is ignored: {}.", in_quotes(bare), why)});
    };
    if (line.contains('\0')) {
      return fail(Fault::invalid, "line {}: it has a NUL character, so this is no script", number);
    }
    if (line.starts_with("#PBS ") || line.starts_with("#BSUB ")) {
      ignore("only #SBATCH lines are read");
    } else if (lower_case(bare.substr(0, prefix.size())) != "#sbatch") {
      if (first_command == 0 && !bare.empty() && !bare.starts_with('#')) first_command = number;
    } else if (first_command != 0) {
      ignore(fmt::format("it comes after the first command, on line {}", first_command));
    } else if (!line.starts_with(prefix)) {
      ignore("#SBATCH must begin the line, in capitals");
    } else if (const auto read = read_line(line.substr(prefix.size()), number, header.directives);
               !read) {
      return fail(Fault::invalid, "line {}: {}", number, read.error().message);
    }
  }
  return header;
}

std::string_view perhaps_meant(std::string_view name) {
  return contains(long_names, name) ? "" : nearest(name, long_names);
}

}  // namespace tenure::platform
