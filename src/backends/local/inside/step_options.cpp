#include "backends/local/inside/step_options.hpp"

#include <algorithm>

#include "base/counts.hpp"
#include "base/text.hpp"

namespace tenure::backends {
namespace {

// Slurm's short options, by their long names. The first list takes a value, and the second none.
constexpr std::string_view with_value =
    "Aaccount Bextra-node-info Cconstraint ccpus-per-task Dchdir ddependency eerror Ggpus iinput "
    "Jjob-name Llicenses Mclusters mdistribution Nnodes nntasks ooutput ppartition qqos rrelative "
    "Score-spec Tthreads ttime Wwait wnodelist xexclude";
constexpr std::string_view without_value =
    "Epreserve-env Hhold Iimmediate Kkill-on-bad-exit kno-kill llabel Oovercommit Qquiet "
    "soversubscribe uunbuffered vverbose Xdisable-status Zno-allocate";
// Long options that may have their value in the next word.
constexpr std::string_view long_with_value =
    "accel-bind acctg-freq comment container cores-per-socket mail-type mail-user mincpus nice "
    "sockets-per-node switches time-min tmp wckey cpu-bind cpu_bind cpu-freq cpus-per-gpu epilog "
    "export gpu-bind gpus-per-node "
    "gpus-per-socket gpus-per-task gres gres-flags hint jobid mem mem-bind mem-per-cpu mem-per-gpu "
    "mpi network ntasks-per-core ntasks-per-gpu ntasks-per-node ntasks-per-socket open-mode prolog "
    "reservation signal task-epilog task-prolog tasks-per-node threads-per-core";
// What these ask for is always so.
constexpr std::string_view always_so = "unbuffered preserve-env overlap oversubscribe quiet";

bool is_among(std::string_view names, std::string_view name) {
  return std::ranges::count(split(names, ' '), name) != 0;
}

std::string long_name(std::string_view list, char letter) {
  for (const std::string_view entry : split(list, ' ')) {
    if (entry.front() == letter) return std::string(entry.substr(1));
  }
  return "";
}

bool takes_value(std::string_view name) {
  return is_among(long_with_value, name) ||
         std::ranges::any_of(split(with_value, ' '),
                             [&](auto one) { return one.substr(1) == name; });
}

}  // namespace

Result<StepOptions> StepOptions::read(std::span<const std::string>& words) {
  StepOptions read;
  const auto next = [&] { return std::exchange(words, words.subspan(1)).front(); };
  const auto add = [&](const std::string& name, std::string value) -> Result<> {
    if (value.empty() && takes_value(name)) {
      if (words.empty()) return fail(Fault::invalid, "--{} needs a value", name);
      value = next();
    }
    read.options_[name == "tasks-per-node" ? "ntasks-per-node" : name] = std::move(value);
    return {};
  };
  while (!words.empty() && words.front().starts_with('-')) {
    const std::string word = next();
    if (word == "--") break;
    if (word.starts_with("--")) {
      const std::size_t equals = std::min(word.find('='), word.size());
      TRY(add(word.substr(2, equals - 2), word.substr(std::min(equals + 1, word.size()))));
      continue;
    }
    for (std::size_t at = 1; at < word.size(); ++at) {
      const std::string name = long_name(with_value, word[at]) + long_name(without_value, word[at]);
      if (name.empty()) return fail(Fault::invalid, "there is no option -{}", word[at]);
      const bool has_value = takes_value(name) || word[at] == 'K' || word[at] == 'I';
      TRY(add(name, has_value ? word.substr(at + 1) : ""));
      if (has_value) break;
    }
  }
  return read;
}

std::optional<std::string> StepOptions::peek(const std::string& name) const {
  return value_in(options_, name);
}

std::optional<std::string> StepOptions::take(const std::string& name) {
  auto option = options_.extract(name);
  return option ? std::optional(std::move(option.mapped())) : std::nullopt;
}

std::vector<std::string> StepOptions::unheeded() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : options_) {
    if (!is_among(always_so, name)) names.push_back("--" + name);
  }
  return names;
}

std::optional<std::string> value_in(const Variables& variables, const std::string& name) {
  const auto found = variables.find(name);
  return found == variables.end() ? std::nullopt : std::optional(found->second);
}

Result<int> number_for(std::string_view option, std::string_view text, int least, int most) {
  if (const Result<int> count = parse_count(text, least, most)) return count;
  return fail(Fault::invalid, "--{} is {}, and in this job must be from {} to {}", option,
              in_quotes(text), least, most);
}

}  // namespace tenure::backends
