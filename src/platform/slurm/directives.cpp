#include "platform/slurm/directives.hpp"

#include <algorithm>

#include "base/contains.hpp"
#include "base/text.hpp"
#include "platform/scratch/directives.hpp"
#include "platform/slurm/options.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t most_notes = 50;

void fill_in(Submission& submission, Asking& lines) {
  for (const auto field : {&Submission::name, &Submission::project, &Submission::pool,
                           &Submission::queue, &Submission::array, &Submission::dependency}) {
    if (!(submission.*field)) submission.*field = lines.asked.*field;
  }
  if (!submission.time_limit) submission.time_limit = lines.asked.time_limit;
  if (submission.models.empty()) submission.models = lines.asked.models;
  submission.environment.merge(lines.asked.environment);
  if (submission.origin && lines.inherited) {
    std::erase_if(submission.origin->environment, [&](const auto& variable) {
      return !contains(*lines.inherited, variable.first);
    });
  }
}

std::vector<std::string> by_line(std::vector<Note> notes) {
  std::ranges::stable_sort(notes, {}, &Note::line);
  std::vector<std::string> texts;
  for (const auto& [line, text] : notes | std::views::take(most_notes)) {
    texts.push_back(fmt::format("Line {}: {}", line, text));
  }
  if (notes.size() > most_notes) {
    texts.push_back(fmt::format("{} more are ignored.", notes.size() - most_notes));
  }
  return texts;
}

// The text that runs.
Result<std::string> check_script(const Submission& submission, std::string_view name) {
  if (!submission.command.empty()) {
    return fail(Fault::invalid, "give a command or a script, not both; a script takes `arguments`");
  }
  if (submission.script->size() > longest_script) {
    return fail(Fault::too_large, "the script is {} bytes long, and the limit is {}",
                submission.script->size(), longest_script);
  }
  std::string text = as_run(*submission.script);
  if (trimmed(text).empty()) return fail(Fault::invalid, "the script is empty");
  if (name.ends_with(".py") && !trimmed(text).starts_with("#!")) {
    return fail(Fault::invalid,
                "the script has no #! line, so a shell would run it. Begin it with `#!/usr/bin/env "
                "python3`, or submit the command `python {}`",
                printable(name));
  }
  return text;
}

}  // namespace

Result<ScriptReading> apply_script(Submission& submission, const SiteNames& site) {
  if (!submission.script_name) submission.script_name = "script";
  Header header = TRY(read_header(TRY(check_script(submission, *submission.script_name))));
  Asking lines = TRY(read_options(header.directives, site));
  std::ranges::move(header.notes, std::back_inserter(lines.notes));
  StorageLines storage = TRY(read_storage_lines(
      *submission.script, site.heeds_storage_lines ? ReadFor::tenure : ReadFor::nobody));
  std::ranges::move(storage.notes, std::back_inserter(lines.notes));
  fill_in(submission, lines);
  lines.settings.tasks = TRY(apply_shape(lines.shape, submission));
  submission.command = submission.arguments;
  submission.command.insert(submission.command.begin(), *submission.script_name);
  return ScriptReading{lines.settings, by_line(std::move(lines.notes)), std::move(storage.wish)};
}

}  // namespace tenure::platform
