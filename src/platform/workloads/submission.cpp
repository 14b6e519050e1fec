#include "platform/workloads/submission.hpp"

#include "base/text.hpp"
#include "platform/identity/access.hpp"
#include "platform/site/machines.hpp"

namespace tenure::platform {
namespace {

constexpr std::size_t longest_name = 200;
constexpr std::size_t most_models = 64;
// Linux takes 128 KiB for one argument or variable and, as a rule, 2 MiB for all of them.
constexpr std::size_t longest_word = 128'000;
constexpr std::size_t most_in_all = 1'000'000;

// Checks the strings that go to a new process, and counts them up.
class Words {
 public:
  Result<> add(std::string_view field, std::string_view word) {
    if (word.contains('\0')) {
      return fail(Fault::invalid, "{}: {} has a NUL character", field, in_quotes(word));
    }
    if (word.size() > longest_word) {
      return fail(Fault::invalid, "{}: {} is {} bytes long, and the limit is {}", field,
                  in_quotes(word), word.size(), longest_word);
    }
    bytes_ += word.size() + 1 + sizeof(char*);
    if (bytes_ > most_in_all) {
      return fail(Fault::invalid, "the command and environment are over the limit of {} bytes",
                  most_in_all);
    }
    return {};
  }

  Result<> add(std::string_view field, const Variables& variables) {
    for (const auto& [name, value] : variables) {
      if (name.empty() || name.contains('=')) {
        return fail(Fault::invalid, "{}: {} cannot name a variable", field, in_quotes(name));
      }
      TRY(add(field, fmt::format("{}={}", name, value)));
    }
    return {};
  }

 private:
  std::size_t bytes_ = 0;
};

// The scheduler passes these over for work with no GPU, and they are stored all the same.
Result<> check_devices(const Submission& submission) {
  if (submission.models.size() > most_models) {
    return fail(Fault::invalid, "models: there are {}, and the limit is {}",
                submission.models.size(), most_models);
  }
  const auto check = [](std::string_view field, std::string_view name) -> Result<> {
    if (name.size() <= longest_name) return {};
    return fail(Fault::invalid, "{}: {} is over the limit of {} bytes", field, in_quotes(name),
                longest_name);
  };
  for (const std::string& model : submission.models) TRY(check("models", model));
  return check("device_class", submission.device_class.value_or(""));
}

}  // namespace

Result<> check_workload_name(std::string_view name) {
  if (name.empty() || name.size() > longest_name || name.contains('\0')) {
    return fail(Fault::invalid, "name: {} must be 1 to {} bytes of text", in_quotes(name),
                longest_name);
  }
  return {};
}

void aim(const Submission& submission, Target& target) {
  target.project = submission.project.value_or(std::string(first_name));
  target.pool = submission.pool.value_or("");
}

Result<> check_runnable(const Submission& submission) {
  if (submission.command.empty() || submission.command.front().empty()) {
    return fail(Fault::invalid, R"(command must name a program, as in ["python", "train.py"])");
  }
  if (submission.name) TRY(check_workload_name(*submission.name));
  TRY(check_devices(submission));
  Words words;
  for (const std::string& word : submission.command) TRY(words.add("command", word));
  TRY(words.add("environment", submission.environment));
  if (!submission.origin) return {};
  if (!submission.origin->folder.starts_with('/')) {
    return fail(Fault::invalid, "origin.folder: {} must be an absolute path",
                in_quotes(submission.origin->folder));
  }
  TRY(words.add("origin.folder", submission.origin->folder));
  return words.add("origin.environment", submission.origin->environment);
}

std::string name_of(const Submission& submission) {
  if (submission.name) return *submission.name;
  const std::string& program = submission.command.front();
  const std::string file = program.substr(program.rfind('/') + 1, longest_name);
  return file.substr(0, utf8_length(file));
}

}  // namespace tenure::platform
