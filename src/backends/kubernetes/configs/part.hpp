#pragma once

#include "backends/kubernetes/configs/manifest.hpp"

namespace tenure::backends::kubernetes {

// A value in a config, which knows where it was written.
class Part {
 public:
  Part(const Json& value, const SourceLines& lines, std::string path = {})
      : value_(&value), lines_(&lines), path_(std::move(path)) {}

  // Null if it has no such key.
  Part operator/(std::string_view key) const;
  [[nodiscard]] std::vector<Part> items() const;
  [[nodiscard]] std::vector<std::string_view> keys() const;

  explicit operator bool() const { return !value_->is_null(); }
  const Json& operator*() const { return *value_; }
  // Of any scalar. Empty for anything else.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] int line() const { return lines_->line_of(path_); }

  [[nodiscard]] std::unexpected<Error> refuse(std::string_view why) const {
    return lines_->fail(path_, why);
  }
  // Refuses it if it is there, and is not `harmless`.
  [[nodiscard]] Result<> forbid(std::string_view why, const Json& harmless = nullptr) const;
  // Refuses it unless it has keys, or is not there; and then any key that is not among these words.
  [[nodiscard]] Result<> allow_only(std::string_view words, std::string_view why = {}) const;
  [[nodiscard]] Result<> expect_keys() const;
  // Refuses it unless it is a list of entries with keys, or is not there.
  [[nodiscard]] Result<> expect_entries() const;

 private:
  const Json* value_;
  const SourceLines* lines_;
  std::string path_;
};

// Holds a pod's spec to its project, and adds the volumes and images that it names.
Result<> check_pod(const Part& spec, Manifest& manifest);

// The names that Tenure keeps for its own objects in the namespace.
Result<> check_not_reserved(const Part& name);

void mention(std::vector<Mention>& mentions, Mention one);

}  // namespace tenure::backends::kubernetes
