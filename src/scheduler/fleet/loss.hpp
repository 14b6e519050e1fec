#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.hpp"

namespace tenure::scheduler {

// What evicting a workload would lose.
struct Loss {
  // Any Spot goes before any work in a victim queue, and that before all else.
  enum class Kind : std::uint8_t { spot, victim_queue, ordinary };

  // A factor that no difference of size or time makes up for.
  static constexpr double far_more = 1e24;

  Kind kind = Kind::ordinary;
  double size = 0;  // in thousandths of a GPU
  Time started{};

  // `subsecond` tells apart starts within one second.
  [[nodiscard]] double cost(Time now, double subsecond = 0) const {
    const double weight = kind == Kind::spot           ? 1
                          : kind == Kind::victim_queue ? far_more
                                                       : far_more * far_more;
    return weight * size * (static_cast<double>((now - started).count()) + subsecond);
  }
};

// A loss that is no greater than either.
inline Loss least(const Loss& a, const Loss& b) {
  return {std::min(a.kind, b.kind), std::min(a.size, b.size), std::max(a.started, b.started)};
}

}  // namespace tenure::scheduler
