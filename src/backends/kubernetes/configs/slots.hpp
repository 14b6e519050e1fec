#pragma once

#include "backends/kubernetes/configs/part.hpp"

namespace tenure::backends::kubernetes {

// Puts a plain word in place of each `{{ gpuClaimName "NAME" }}`, which YAML would read as a map if
// it had no quotes. Other braces stay, as in a ConfigMap's templates, and so do the lines.
std::string mark_slots(std::string_view text);

// The slot in an object's labels or annotations, if there is one.
Result<std::optional<Mention>> slot_in(const Part& metadata);

// Refuses a slot that stands anywhere else, once those have been taken out.
Result<> check_no_slots(const Part& part);

}  // namespace tenure::backends::kubernetes
