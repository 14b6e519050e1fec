#pragma once

#include <thread>
#include <vector>

namespace tenure::platform {

class Platform;

// Does, for as long as it lives, what the passing of time calls for: it counts allowances, warns of
// closing windows, makes the term's review, and forgets old notifications.
class Clerk {
 public:
  explicit Clerk(Platform& platform);

 private:
  std::vector<std::jthread> threads_;
};

}  // namespace tenure::platform
