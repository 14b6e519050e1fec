#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.hpp"

namespace tenure::scheduler {

// What evicting a workload would lose.
struct Loss {
  // Any Spot goes before any work in a victim queue, and that before all else.
  enum class Kind : std::uint8_t { spot, victim_queue, ordinary };

  Kind kind = Kind::ordinary;
  double size = 0;  // in thousandths of a GPU
  Time started{};

  // `subsecond` tells apart starts within one second.
  [[nodiscard]] double cost(Time now, double subsecond = 0) const {
    constexpr double scale = 1e24;
    const double weight = kind == Kind::spot           ? 1
                          : kind == Kind::victim_queue ? scale
                                                       : scale * scale;
    return weight * size * (static_cast<double>((now - started).count()) + subsecond);
  }
};

// A loss that is no greater than either.
inline Loss least(const Loss& a, const Loss& b) {
  return {std::min(a.kind, b.kind), std::min(a.size, b.size), std::max(a.started, b.started)};
}

}  // namespace tenure::scheduler
