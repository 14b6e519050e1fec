#pragma once

#include "platform/site/entries.hpp"
#include "site/term.hpp"

namespace tenure::platform {

inline Result<site::Term> term_settings(const Transaction& transaction) {
  const std::optional<Entry> entry = TRY(entry_named(transaction, {"term", "term"}, ""));
  return decode_record<site::Term>(entry ? entry->record : "{}");
}

}  // namespace tenure::platform
