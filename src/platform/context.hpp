#pragma once

#include "backends/backend.hpp"
#include "platform/identity/access.hpp"
#include "platform/writer.hpp"

namespace tenure::scheduler {
class Scheduler;
}

// What a request may touch. A function takes the least of these three that will do for it.
namespace tenure::platform {

class Live;

// The store, and the backend's logs and inventory. Any number run at once.
struct Read : Transaction {
  Caller caller;  // nameless where the permission is `anyone`
  const backends::Backend& backend;
};

// Also the scheduler, with every write that has been answered.
struct View : Read {
  const scheduler::Scheduler& scheduler;
};

// Changes both, under the rules of `Writer::Input`.
struct Write : Read {
  Live& live;
};

}  // namespace tenure::platform
