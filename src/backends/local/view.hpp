#pragma once

#include <string>
#include <vector>

#include "backends/local/accounts.hpp"
#include "backends/local/messages.hpp"

namespace tenure::backends {

struct View {
  std::vector<std::string> arguments;  // for bubblewrap
  std::string warning;  // for the log, if the work cannot start where it was asked to
};

// The files that one worker sees, and the folder in which it starts. Call it with the work's own
// rights, so that it finds only what the work may reach. `files` is a path to the private folder.
View view_for(const Assignment& assignment, const Account& account, int rank,
              const fs::path& files);

}  // namespace tenure::backends
