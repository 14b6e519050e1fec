#pragma once

// Between a site file and the rows of site/entries.hpp.

#include "platform/audit/audit.hpp"
#include "site/site_file.hpp"

namespace tenure::platform {

// Without members and users, which have tables of their own.
Result<site::SiteFile> stored_site(const Transaction& transaction);

// Makes the rows match `file`, which must compile and have no members or users, and audits each
// entry that changes, unless there is no actor. Gives the keys of the lists that did.
Result<std::vector<std::string>> store_site(const Transaction& transaction, const Actor* actor,
                                            const site::SiteFile& file);

}  // namespace tenure::platform
