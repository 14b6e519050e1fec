#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace tenure::backends {

using Variables = std::map<std::string, std::string>;

// The options of one call of `srun`, by their long names. Each is taken out as it is heeded.
class StepOptions {
 public:
  // Takes them off the front of `words`.
  static Result<StepOptions> read(std::span<const std::string>& words);

  [[nodiscard]] bool has(const std::string& name) const { return options_.contains(name); }
  [[nodiscard]] std::optional<std::string> peek(const std::string& name) const;
  std::optional<std::string> take(const std::string& name);

  // For an option that is not given.
  void inherit(const std::string& name, const std::optional<std::string>& value) {
    if (value) options_.emplace(name, *value);
  }

  // Those that are left, and that ask for something which is not so anyway.
  [[nodiscard]] std::vector<std::string> unheeded() const;

 private:
  Variables options_;
};

// The value of a variable, if it is set.
std::optional<std::string> value_in(const Variables& variables, const std::string& name);

// An error names the option.
Result<int> number_for(std::string_view option, std::string_view text, int least, int most);

}  // namespace tenure::backends
