// What the cells of sacct's output mean.

#include <algorithm>

#include "base/text.hpp"
#include "simulator/histories/sacct_table.hpp"

namespace tenure::simulator {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr std::string_view advice =
    "Save it with: sacct --allusers --allocations --parsable2 --noconvert --starttime now-90days "
    "--format JobID,User,Account,Submit,Start,Elapsed,State,AllocCPUS,AllocTRES";

bool is_unknown(std::string_view cell) {
  return cell.empty() || cell == "Unknown" || cell == "None" || cell == "INVALID";
}

// It has no time zone, and so is taken as UTC.
std::optional<Time> time_in(std::string cell) {
  if (const auto seconds = whole_number(cell); seconds > 100'000'000)
    return Time{Duration{*seconds}};
  if (cell.size() > 10 && cell[10] == ' ') cell[10] = 'T';
  const Result<Time> time = parse_time(cell + "Z");
  return time ? std::optional(*time) : std::nullopt;
}

// [DAYS-][HOURS:]MINUTES:SECONDS
std::optional<Duration> span_in(std::string_view cell) {
  const std::size_t dash = cell.find('-');
  const auto days = dash == std::string_view::npos ? 0 : whole_number(cell.substr(0, dash));
  const std::vector<std::string_view> parts = split(cell.substr(dash + 1), ':');
  if (!days || parts.size() < (days == 0 ? 2 : 3) || parts.size() > 3 || parts.back().size() != 2)
    return std::nullopt;
  std::int64_t seconds = 0;
  for (const std::string_view part : parts) {
    const auto number = whole_number(part);
    if (!number) return std::nullopt;
    seconds = 60 * seconds + *number;
  }
  return std::chrono::days{*days} + Duration{seconds};
}

// sacct writes a multiple of 512 as 2K or 1.50K. Any other fraction has been rounded.
std::optional<std::int64_t> count_in(std::string_view cell) {
  if (!cell.ends_with('K')) return whole_number(cell);
  const bool has_half = cell.ends_with(".50K");
  const auto whole = whole_number(cell.substr(0, cell.size() - (has_half ? 4 : 1)));
  if (whole.value_or(0) == 0) return std::nullopt;
  return 1024 * *whole + (has_half ? 512 : 0);
}

class Row {
 public:
  Row(const SacctTable& table, const SacctTable::Cells& cells) : table_(table), cells_(cells) {}

  // The sort of row that it is, or else its job.
  [[nodiscard]] Result<std::variant<std::string_view, PastJob>> read(
      std::optional<Error>& lack) const {
    const std::string id(cell({"jobid", "jobidraw"}));
    if (id.empty() || std::isdigit(id[0]) == 0)
      return fail(Fault::invalid, "{} is not a job's id", in_quotes(id));
    if (id.contains('.')) return "job step";
    const std::optional<Time> started = TRY(time({"start"}));
    const std::optional<Duration> ran = TRY(run_time(started));
    const std::string_view state = cell({"state"});
    if (id.contains('[') || state.starts_with("PENDING") || (!started && table_.column("start")) ||
        (ran == Duration{} &&
         (state.starts_with("CANCEL") || cell({"nodelist"}).starts_with("None")))) {
      return "job that never ran";
    }
    if (!ran) return "job with no end and no Elapsed";
    const std::optional<Time> submitted = TRY(time({"submit", "eligible", "start"}));
    if (!submitted) return fail(Fault::invalid, "job {} has no time of submission", id);
    PastJob job{TRY(whole({"jobid", "jobidraw"})),
                TRY(whole({"account", "group", "user"})),
                std::string(cell({"user"})),
                *submitted,
                started,
                *ran,
                TRY(gpus())};
    const Result<std::optional<std::int64_t>> count = processors();
    if (!count && !lack) lack = count.error();
    job.processors = count.value_or(std::nullopt);
    return job;
  }

 private:
  // The first of these columns that says something.
  [[nodiscard]] std::pair<std::string_view, std::string_view> first_of(Names names) const {
    for (const std::string_view name : names) {
      const auto column = table_.column(name);
      if (column && !is_unknown(cells_[*column])) return {name, cells_[*column]};
    }
    return {};
  }

  [[nodiscard]] std::string_view cell(Names names) const { return first_of(names).second; }

  [[nodiscard]] Result<std::string> whole(Names names) const {
    const auto [name, text] = first_of(names);
    if (!text.ends_with('+')) return std::string(text);
    return fail(Fault::invalid, "sacct has cut the {} short: {}", name, in_quotes(text));
  }

  template <class T>
  [[nodiscard]] Result<std::optional<T>> value(Names names,
                                               std::optional<T> (*parse)(std::string_view),
                                               std::string_view like) const {
    const std::string text = TRY(whole(names));
    if (text.empty()) return std::nullopt;
    if (const std::optional<T> read = parse(text)) return read;
    return fail(Fault::invalid, "the {} is {}, which is not {}", first_of(names).first,
                in_quotes(text), like);
  }

  [[nodiscard]] Result<std::optional<Time>> time(Names names) const {
    return value<Time>(
        names, [](std::string_view text) { return time_in(std::string(text)); },
        "a time such as 2026-03-01T09:30:00");
  }

  // Elapsed comes first, since the clocks may have changed between its start and its end.
  [[nodiscard]] Result<std::optional<Duration>> run_time(std::optional<Time> started) const {
    if (const auto seconds = TRY(value({"elapsedraw"}, whole_number, "a number")))
      return Duration{*seconds};
    if (const auto elapsed = TRY(value({"elapsed"}, span_in, "a time such as 1-02:30:00")))
      return elapsed;
    const std::optional<Time> ended = TRY(time({"end"}));
    if (!started || !ended) return std::nullopt;
    return std::max(*ended - *started, Duration{});
  }

  // A total such as `gres/gpu=4` comes with its parts, such as `gres/gpu:a100=4`.
  [[nodiscard]] Result<std::optional<std::int64_t>> in_tres(std::string_view resource) const {
    const std::string tres = TRY(whole({"alloctres", "reqtres"}));
    std::optional<std::int64_t> of_types;
    for (const std::string_view entry : split(tres, ',')) {
      const std::string_view name = entry.substr(0, entry.find('='));
      if (name == entry)
        return fail(Fault::invalid, "{} is not a resource and its amount", in_quotes(entry));
      if (name.substr(0, name.find(':')) != resource) continue;
      const auto count = count_in(entry.substr(name.size() + 1));
      if (!count) return fail(Fault::invalid, "{} is no exact number", in_quotes(entry));
      if (name == resource) return count;
      of_types = of_types.value_or(0) + *count;
    }
    return of_types;
  }

  // Before Slurm 20.11 they may be only in GRES, where what was asked for is for each node.
  [[nodiscard]] Result<std::int64_t> gpus() const {
    if (const auto count = TRY(in_tres("gres/gpu"))) return *count;
    const std::string gres = TRY(whole({"allocgres", "reqgres"}));
    std::int64_t count = 0;
    for (const std::string_view entry : split(gres, ',')) {
      const std::vector<std::string_view> parts = split(entry.substr(0, entry.find('(')), ':');
      const auto gpu =
          std::ranges::find_if(parts, [](auto part) { return part == "gpu" || part == "7696487"; });
      if (gpu != parts.end())
        count += gpu + 1 == parts.end() ? 1 : whole_number(parts.back()).value_or(1);
    }
    if (count == 0 || !cell({"allocgres"}).empty() || gres.starts_with("PER_JOB")) return count;
    return count * TRY(value({"nnodes", "allocnodes"}, count_in, "an exact number")).value_or(1);
  }

  [[nodiscard]] Result<std::optional<std::int64_t>> processors() const {
    const auto given = value({"alloccpus", "ncpus", "reqcpus"}, count_in, "an exact number");
    if (given && *given) return given;
    const auto listed = in_tres("cpu");
    return given || (listed && *listed) ? listed : given;
  }

  const SacctTable& table_;
  const SacctTable::Cells& cells_;
};

Result<> check_columns(const SacctTable& table, Past& past) {
  const auto has = [&](Names names) {
    return std::ranges::any_of(names, [&](auto name) { return table.column(name).has_value(); });
  };
  if (!has({"submit", "eligible", "start"})) return fail(Fault::invalid, "it has no column Submit");
  if (!has({"elapsed", "elapsedraw"}) && !(has({"start"}) && has({"end"}))) {
    return fail(Fault::invalid, "it has no column Elapsed");
  }
  if (!has({"submit"}))
    past.assumptions.emplace_back("It has no column Submit, so jobs come when they could start.");
  if (!has({"account"}))
    past.assumptions.emplace_back(
        "It has no column Account, so Unix groups or users stand for accounts.");
  return {};
}

// Readings that make sense must agree.
Result<> add_row(const SacctTable& table, std::string_view line, int number, Past& past) {
  Result<std::variant<std::string_view, PastJob>> read =
      fail(Fault::invalid, "it does not have the header's {} columns", table.names().size());
  const auto facts = [](const auto& either) {
    const PastJob* job = std::get_if<PastJob>(&either);
    return job == nullptr ? std::nullopt
                          : std::optional(std::tuple(job->account, job->submitted, job->ran,
                                                     job->gpus, job->processors));
  };
  std::optional<Error> lack;
  for (const SacctTable::Cells& cells : table.readings_of(line)) {
    std::optional<Error> own_lack;
    auto other = Row(table, cells).read(own_lack);
    if (read && other && facts(*read) != facts(*other)) {
      return fail(Fault::invalid, "a text in it has the delimiter, and it can be read in two ways");
    }
    if (!read) std::tie(read, lack) = std::pair(std::move(other), std::move(own_lack));
  }
  auto either = TRY(std::move(read));
  if (const auto* sort = std::get_if<std::string_view>(&either)) {
    ++past.skipped[std::string(*sort)];
    return {};
  }
  if (lack && !past.lack_of_processors) {
    past.lack_of_processors =
        Error{Fault::invalid, fmt::format("line {}: {}. {}", number, lack->message, advice)};
  }
  std::get<PastJob>(either).line = number;
  return past.add(std::get<PastJob>(std::move(either)));
}

}  // namespace

Result<std::optional<Past>> read_sacct(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  const std::optional<SacctTable> table = SacctTable::find(lines);
  if (!table) return std::nullopt;
  Past past;
  for (std::size_t at = table->header_line(); at < lines.size(); ++at) {
    Result<> read;
    if (at == table->header_line()) {
      read = check_columns(*table, past);
    } else if (!table->is_furniture(lines[at])) {
      read = add_row(*table, lines[at], static_cast<int>(at + 1), past);
    }
    if (!read)
      return fail(read.error().fault, "line {}: {}. {}", at + 1, read.error().message, advice);
  }
  if (!past.lack_of_processors && !std::ranges::all_of(past.jobs, [](const PastJob& job) {
        return job.processors.has_value();
      })) {
    past.lack_of_processors =
        Error{Fault::invalid, fmt::format("line {}: it names neither GPUs nor CPUs. {}",
                                          table->header_line() + 1, advice)};
  }
  return past;
}

std::string_view sacct_advice() { return advice; }

}  // namespace tenure::simulator
