#pragma once

#include <algorithm>
#include <boost/describe/class.hpp>
#include <compare>
#include <cstdint>
#include <limits>

namespace tenure {

// A whole number of some unit. Units do not mix, and arithmetic saturates instead of overflowing.
template <class Unit>
struct Amount {
  std::int64_t value = 0;

  // Stands for "no limit". It is far above any amount that can be written down.
  static constexpr Amount unlimited() { return {std::int64_t{1} << 61}; }
  [[nodiscard]] constexpr bool is_unlimited() const { return value >= unlimited().value / 2; }

  friend constexpr auto operator<=>(Amount, Amount) = default;
  explicit constexpr operator bool() const { return value != 0; }

  friend constexpr Amount operator+(Amount a, Amount b) {
    Amount sum;
    return __builtin_add_overflow(a.value, b.value, &sum.value) ? extreme(b.value > 0) : sum;
  }
  friend constexpr Amount operator-(Amount a, Amount b) { return a + Amount{-b.value}; }
  friend constexpr Amount operator*(Amount a, std::int64_t times) {
    Amount product;
    const bool overflowed = __builtin_mul_overflow(a.value, times, &product.value);
    return overflowed ? extreme((a.value > 0) == (times > 0)) : product;
  }
  constexpr Amount& operator+=(Amount other) { return *this = *this + other; }
  constexpr Amount& operator-=(Amount other) { return *this = *this - other; }

  // This amount times `part / whole`, rounded down. `part` is at most `whole`.
  [[nodiscard]] constexpr Amount scaled(std::int64_t part, std::int64_t whole) const {
    return {static_cast<std::int64_t>(static_cast<__int128>(value) * part / whole)};
  }

 private:
  static constexpr Amount extreme(bool positive) {
    constexpr auto most = std::numeric_limits<std::int64_t>::max();
    return {positive ? most : -most};
  }
};

using MilliGpu = Amount<struct MilliGpuUnit>;
using MilliCpu = Amount<struct MilliCpuUnit>;
using Bytes = Amount<struct BytesUnit>;

inline constexpr MilliGpu one_gpu{1000};
inline constexpr MilliCpu one_cpu{1000};

struct Resources {
  MilliGpu gpus;
  MilliCpu cpus;
  Bytes memory;

  static constexpr Resources unlimited() {
    return {MilliGpu::unlimited(), MilliCpu::unlimited(), Bytes::unlimited()};
  }

  [[nodiscard]] constexpr bool fits_in(const Resources& room) const {
    return gpus <= room.gpus && cpus <= room.cpus && memory <= room.memory;
  }
  [[nodiscard]] constexpr bool any() const { return gpus || cpus || memory; }

  friend constexpr auto operator<=>(const Resources&, const Resources&) = default;
  friend constexpr Resources operator+(const Resources& a, const Resources& b) {
    return {a.gpus + b.gpus, a.cpus + b.cpus, a.memory + b.memory};
  }
  friend constexpr Resources operator-(const Resources& a, const Resources& b) {
    return {a.gpus - b.gpus, a.cpus - b.cpus, a.memory - b.memory};
  }
  friend constexpr Resources operator*(const Resources& a, std::int64_t times) {
    return {a.gpus * times, a.cpus * times, a.memory * times};
  }
  constexpr Resources& operator+=(const Resources& other) { return *this = *this + other; }
  constexpr Resources& operator-=(const Resources& other) { return *this = *this - other; }
};

BOOST_DESCRIBE_STRUCT(Resources, (), (gpus, cpus, memory))

// The smaller of each resource.
constexpr Resources least(const Resources& a, const Resources& b) {
  return {std::min(a.gpus, b.gpus), std::min(a.cpus, b.cpus), std::min(a.memory, b.memory)};
}

// The larger of each resource.
constexpr Resources most(const Resources& a, const Resources& b) {
  return {std::max(a.gpus, b.gpus), std::max(a.cpus, b.cpus), std::max(a.memory, b.memory)};
}

// How much of each resource `a` has beyond `b`, and never less than nothing.
constexpr Resources excess(const Resources& a, const Resources& b) { return most(a - b, {}); }

}  // namespace tenure
