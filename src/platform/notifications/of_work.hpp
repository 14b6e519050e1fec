#pragma once

// What people are told of their work.

#include "platform/context.hpp"
#include "platform/news.hpp"
#include "scheduler/scheduler.hpp"

namespace tenure::platform {

// Once the records that changed have been stored.
Result<> tell_of_changes(const Transaction& transaction, News& news,
                         const scheduler::Changes& changes);

// Each user whose running work a window is about to evict is told once.
Result<> tell_of_closing_windows(const Write& write);

}  // namespace tenure::platform
