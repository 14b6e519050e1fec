#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <expected>
#include <string>
#include <utility>

namespace tenure {

// Why something could not be done. The API turns each into an HTTP status.
enum class Fault : std::uint8_t {
  invalid,          // malformed input
  unauthenticated,  // nobody is signed in
  forbidden,        // the caller may not
  not_found,
  conflict,  // not in the state that this needs
  refused,   // well formed, but against a rule or limit
  too_large,
  too_many,
  unavailable,  // trying again may help
  internal,
};

struct Error {
  Fault fault = Fault::internal;
  std::string message;  // for people: what happened, with numbers, and what to do
};

template <class T = void>
using Result = std::expected<T, Error>;

template <class... Args>
std::unexpected<Error> fail(Fault fault, fmt::format_string<Args...> message, Args&&... args) {
  return std::unexpected(Error{fault, fmt::format(message, std::forward<Args>(args)...)});
}

namespace detail {
template <class T>
T unwrap(Result<T>&& result) {
  return *std::move(result);
}
inline void unwrap(Result<>&& /*result*/) {}
}  // namespace detail

}  // namespace tenure

// Yields a Result's value, or returns its error from the enclosing function.
#define TRY(...)                                                    \
  ({                                                                \
    auto tried_ = (__VA_ARGS__);                                    \
    if (!tried_) return std::unexpected(std::move(tried_).error()); \
    ::tenure::detail::unwrap(std::move(tried_));                    \
  })
