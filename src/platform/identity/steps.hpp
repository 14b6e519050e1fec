#pragma once

// One transaction of a request's `Steps`, with its result.

#include "platform/platform.hpp"

namespace tenure::platform {

template <class T>
Result<T> read_step(const Steps& steps, const std::function<Result<T>(const Read&)>& work) {
  T value{};
  TRY(steps.platform.read(steps.access, [&](const Read& read) -> Result<> {
    value = TRY(work(read));
    return {};
  }));
  return value;
}

template <class T>
Result<T> write_step(const Steps& steps, const std::function<Result<T>(const Write&)>& work) {
  T value{};
  const auto apply = [&](const Write& write) -> Result<> {
    value = TRY(work(write));
    return {};
  };
  TRY(steps.platform.write(steps.access, apply, [](const View& /*view*/) { return Result<>{}; }));
  return value;
}

}  // namespace tenure::platform
