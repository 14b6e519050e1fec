#pragma once

// Amounts as they appear in messages.

#include <cstdint>
#include <string>
#include <vector>

#include "base/amounts.hpp"

namespace tenure::scheduler {

enum class Resource : std::uint8_t { gpus, cpus, memory };

// The first resource in which `amount` passes `limit`; GPUs when none does.
Resource first_over(const Resources& amount, const Resources& limit);

// `8`, `16Gi`.
std::string number_of(const Resources& amounts, Resource which);

// `8 GPUs`, `1 CPU`, `16Gi of memory`.
std::string in_words(const Resources& amounts, Resource which);

// Each resource that is not zero: `8 GPUs and 16Gi of memory`.
std::string in_words(const Resources& amounts);

// `a, b and c`. A long list is cut short, and says by how many.
std::string some_of(const std::vector<std::string>& items, std::string_view last = "and");

}  // namespace tenure::scheduler
