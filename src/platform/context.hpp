#pragma once

#include "platform/identity/access.hpp"
#include "platform/writer.hpp"

namespace tenure::backends {
class Backend;
}
namespace tenure::scheduler {
class Scheduler;
}

// What a request may touch. A function takes the least of these that will do for it.
namespace tenure::platform {

class Forecaster;
class Live;
class Platform;

// The store, and the backend's logs and inventory. Any number run at once.
struct Read : Transaction {
  Caller caller;  // nameless where the permission is `anyone`
  const backends::Backend& backend;
  const Access& access;
};

// Also the scheduler, with every write that has been answered.
struct View : Read {
  const scheduler::Scheduler& scheduler;
  Forecaster* forecaster = nullptr;  // null inside a write, which must not wait for one
};

// Changes both, under the rules of `Writer::Input`.
struct Write : Read {
  Live& live;
};

// For work that is slow or calls out, and so must hold no transaction. It goes through the
// platform's doors itself, as often as it needs, and audits its own changes.
struct Steps {
  Platform& platform;
  Access access;
};

}  // namespace tenure::platform
