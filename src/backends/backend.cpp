#include "backends/backend.hpp"

namespace tenure::backends {

Backend::~Backend() = default;

}  // namespace tenure::backends
