#include "platform/slurm/options.hpp"

#include <algorithm>

#include "base/contains.hpp"
#include "base/text.hpp"
#include "platform/batch/arrays.hpp"
#include "platform/batch/dependencies.hpp"
#include "platform/slurm/values.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t longest_path = 1000;

// Why an option that sbatch has does nothing, where there is more to say than that.
const std::map<std::string_view, std::string_view> remarks{
    {"no-requeue", "evicted work runs again; submit with --protected to take no loan"},
    {"signal", "notice is always SIGTERM, and --grace sets the time after it"},
    {"exclusive", "a job gets the GPUs, CPUs and memory that it asks for"},
    {"begin", "the job may start at once"},
    {"hold", "the job may start at once"},
    {"kill-on-invalid-dep", "a job always fails once what it waits for cannot happen"}};

// Gathers what the lines ask for. A later line replaces an earlier one.
class Reader : public Asking {
 public:
  explicit Reader(const SiteNames& site) : site_(site) {}

  Result<> take(const Directive& directive) {
    using Handler = Result<> (Reader::*)();
    static const std::map<std::string_view, Handler> handlers{
        {"account", &Reader::account},
        {"array", &Reader::array},
        {"chdir", &Reader::path<&ScriptSettings::folder>},
        {"constraint", &Reader::constraint},
        {"cpus-per-gpu", &Reader::cpus<Per::gpu>},
        {"cpus-per-task", &Reader::cpus<Per::task>},
        {"dependency", &Reader::dependency},
        {"error", &Reader::path<&ScriptSettings::error>},
        {"export", &Reader::exports},
        {"gpu-bind", &Reader::gpu_bind},
        {"gpus", &Reader::gpus<Per::job>},
        {"gpus-per-node", &Reader::gpus<Per::node>},
        {"gpus-per-task", &Reader::gpus<Per::task>},
        {"gres", &Reader::gres},
        {"input", &Reader::path<&ScriptSettings::input>},
        {"job-name", &Reader::name},
        {"mem", &Reader::memory<Per::node>},
        {"mem-per-cpu", &Reader::memory<Per::cpu>},
        {"mem-per-gpu", &Reader::memory<Per::gpu>},
        {"nodes", &Reader::nodes},
        {"ntasks", &Reader::tasks<Per::job>},
        {"ntasks-per-gpu", &Reader::tasks<Per::gpu>},
        {"ntasks-per-node", &Reader::tasks<Per::node>},
        {"open-mode", &Reader::open_mode},
        {"output", &Reader::path<&ScriptSettings::output>},
        {"partition", &Reader::partition},
        {"qos", &Reader::qos},
        {"time", &Reader::time}};
    at_ = directive;
    if (const auto handler = handlers.find(at_.name); handler != handlers.end()) {
      if (at_.value.empty()) return fail(Fault::invalid, "its value is missing");
      return (this->*handler->second)();
    }
    if (at_.name == "test-only") {
      return fail(Fault::invalid, "take this line out, and submit with --dry-run");
    }
    if (at_.name == "requeue") return {};  // as all jobs are
    if (const std::string_view meant = perhaps_meant(at_.name); !meant.empty()) {
      return ignore(fmt::format("sbatch has no such option; the nearest is --{}", meant));
    }
    return ignore(remarks.contains(at_.name) ? remarks.at(at_.name) : "it has no meaning here");
  }

 private:
  Result<> ignore(std::string_view why, std::string_view what = {}) {
    const std::string whole = at_.written + (at_.value.empty() ? "" : " " + at_.value);
    notes.push_back(
        {at_.line, fmt::format("{} is ignored: {}.", in_quotes(what.empty() ? whole : what), why)});
    return {};
  }

  template <std::string ScriptSettings::* Field>
  Result<> path() {
    if (at_.value.size() > longest_path) {
      return fail(Fault::invalid, "a path's limit is {} bytes", longest_path);
    }
    settings.*Field = at_.value;
    if (at_.value.contains('$')) {
      notes.push_back({at_.line, fmt::format("{} is taken as it is: no variable is expanded there.",
                                             in_quotes(at_.value))});
    }
    return {};
  }

  Result<> name() { return check_workload_name(asked.name.emplace(at_.value)); }

  Result<> array() {
    TRY(parse_array(asked.array.emplace(at_.value)));
    return {};
  }

  Result<> dependency() {
    TRY(parse_dependencies(asked.dependency.emplace(at_.value)));
    return {};
  }

  Result<> time() {
    asked.time_limit = TRY(parse_slurm_time(at_.value));
    if (asked.time_limit == Duration{}) asked.time_limit.reset();
    return {};
  }

  // Of a range, the least.
  Result<> nodes() {
    const std::string_view range = at_.value;
    const std::size_t dash = range.find('-', 1);
    shape.nodes = TRY(parse_count(range.substr(0, dash), 1, scheduler::most_workers));
    if (dash != std::string_view::npos) TRY(parse_count(range.substr(dash + 1), *shape.nodes));
    return {};
  }

  template <Per Unit>
  Result<> tasks() {
    const Asked<int> count{TRY(parse_count(at_.value)), Unit, at_.line};
    (Unit == Per::job ? shape.tasks : shape.tasks_per) = count;
    return {};
  }

  template <Per Unit>
  Result<> cpus() {
    shape.cpus = {one_cpu * TRY(parse_count(at_.value)), Unit, at_.line};
    return {};
  }

  template <Per Unit>
  Result<> memory() {
    shape.memory = {TRY(parse_slurm_size(at_.value)), Unit, at_.line};
    if (shape.memory->amount) return {};
    shape.memory.reset();
    return ignore("no job gets all of a node's memory unasked, so it gets its default share");
  }

  template <Per Unit>
  Result<> gpus() {
    return take_gpus(at_.value, Unit);
  }

  Result<> take_gpus(std::string_view text, Per unit) {
    const TypedCount typed = TRY(parse_typed_count(text));
    if (unit != Per::task && shape.gpus && shape.gpus->per != unit) {
      notes.push_back(
          {shape.gpus->line, fmt::format("Its GPUs are replaced by those of line {}.", at_.line)});
    }
    (unit == Per::task ? shape.gpus_per_task : shape.gpus) = {one_gpu * typed.count, unit,
                                                              at_.line};
    if (typed.type.empty()) return {};
    asked.models = models_of_type(typed.type, site_.models);
    if (!asked.models.empty()) return {};
    return ignore("no GPU here is of that type, so any will do", typed.type);
  }

  Result<> gres() {
    bool has_gpus = false;
    for (const std::string_view entry : resources_in(at_.value)) {
      const std::size_t colon = entry.find(':');
      if (entry.starts_with("mps:")) {  // in hundredths of a card, as sites set it up by default
        shape.gpus = {one_gpu.scaled(TRY(parse_count(entry.substr(colon + 1), 1, 100)), 100),
                      Per::node, at_.line};
        continue;
      }
      if (entry.starts_with("shard")) {
        return fail(Fault::invalid,
                    "a shard has no size here. For a quarter of a GPU, write --gres=mps:25");
      }
      if (lower_case(entry.substr(0, colon)) != "gpu") {
        // Run without the GPUs that `gpus:2` or `gpu=2` meant, a job would only waste its time.
        if (!lower_case(entry).starts_with("gpu") || entry.starts_with("gpumem")) {
          TRY(ignore("GPUs are the only such resource here", entry));
          continue;
        }
        return fail(Fault::invalid, "{} is not gpu:COUNT or gpu:TYPE:COUNT", in_quotes(entry));
      }
      if (std::exchange(has_gpus, true)) return take_gpus(at_.value, Per::node);
      TRY(take_gpus(colon == std::string_view::npos ? "1" : entry.substr(colon + 1), Per::node));
    }
    return {};
  }

  Result<> gpu_bind() {
    settings.gpu_bind = at_.value;
    return {};
  }

  Result<> constraint() {
    std::vector<std::string> models;
    for (const std::string_view feature : split(at_.value, '|')) {
      std::ranges::move(models_of_type(feature, site_.models), std::back_inserter(models));
    }
    if (models.empty()) return ignore("it names no model of GPU that is here");
    asked.models = std::move(models);
    return {};
  }

  Result<> partition() {
    for (const std::string_view name : split(at_.value, ',')) {
      if (!contains(site_.pools, name) && !contains(site_.queues, name)) continue;
      (contains(site_.pools, name) ? asked.pool : asked.queue) = name;
      return {};
    }
    return ignore("no pool or queue has that name");
  }

  Result<> qos() {
    if (!contains(site_.queues, at_.value)) return ignore("no queue has that name");
    asked.queue = at_.value;
    return {};
  }

  Result<> account() {
    if (!TRY(site_.may_submit_to(at_.value))) return ignore("you are in no project of that name");
    asked.project = at_.value;
    return {};
  }

  Result<> open_mode() {
    settings.append = at_.value == "append";
    if (settings.append || at_.value == "truncate") return {};
    return fail(Fault::invalid, "{} is neither append nor truncate", in_quotes(at_.value));
  }

  Result<> exports() {
    bool all = false;
    inherited.emplace();
    for (const std::string_view entry : split(at_.value, ',')) {
      const std::size_t equals = entry.find('=');
      all |= lower_case(entry) == "all";
      if (equals == 0) return fail(Fault::invalid, "{} lacks a variable's name", in_quotes(entry));
      if (equals == std::string_view::npos) {
        inherited->emplace_back(entry);
      } else {
        asked.environment[std::string(entry.substr(0, equals))] = entry.substr(equals + 1);
      }
    }
    if (all) inherited.reset();
    return {};
  }

  const SiteNames& site_;
  Directive at_;
};

}  // namespace

Result<Asking> read_options(std::span<const Directive> directives, const SiteNames& site) {
  Reader reader(site);
  for (const Directive& directive : directives) {
    if (const Result<> taken = reader.take(directive); !taken) {
      return fail(taken.error().fault, "line {}: {}: {}", directive.line, directive.written,
                  taken.error().message);
    }
  }
  return Asking(std::move(reader));
}

}  // namespace tenure::platform
