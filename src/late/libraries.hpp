#pragma once

namespace tenure::late {

// Loads now what would be loaded at its first call. A server cannot wait until then, when it may
// have no descriptor to spare. A missing library ends the program, as the system's loader would.
void load_all();

}  // namespace tenure::late
