#pragma once

#include <compare>
#include <cstdint>
#include <functional>

namespace tenure {

// A number that names one thing of one kind.
template <class Kind>
struct Id {
  std::int64_t value = 0;

  friend constexpr auto operator<=>(Id, Id) = default;
};

using WorkloadId = Id<struct WorkloadKind>;
using LoanId = Id<struct LoanKind>;

}  // namespace tenure

template <class Kind>
struct std::hash<tenure::Id<Kind>> {
  std::size_t operator()(tenure::Id<Kind> id) const { return static_cast<std::size_t>(id.value); }
};
