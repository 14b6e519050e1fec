#pragma once

#include "base/json.hpp"
#include "cli/command.hpp"

namespace tenure::cli {

// Reads an option into `into` if it was given. An error names the option.
Result<> read_option(const Arguments& arguments, std::string_view name, const codec::Codec& codec,
                     void* into);

// The option is read as the API reads the same type, so `16Gi` and `1h30m` work in both.
template <class T>
Result<> read_option(const Arguments& arguments, std::string_view name, T& into) {
  return read_option(arguments, name, codec::of<T>(), &into);
}

// `/workloads/ID`, from the argument `ID`.
Result<std::string> workload_path(const Arguments& arguments);

inline const Parameter workload_argument{"ID", "The workload"};

}  // namespace tenure::cli
