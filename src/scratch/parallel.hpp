#pragma once

#include <functional>

#include "base/result.hpp"

namespace tenure::scratch {

// Calls `work` with each number below `count`, several at a time. After an error it starts no more,
// and gives that error.
Result<> in_parallel(std::size_t count, const std::function<Result<>(std::size_t)>& work);

}  // namespace tenure::scratch
