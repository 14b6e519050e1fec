#pragma once

#include <sys/types.h>

#include "backends/local/system.hpp"

namespace tenure::backends {

struct DataFolder {
  fs::path path;  // absolute, and without links
  Fd folder;      // the server's user owns it, and nobody else may enter
  Fd work;        // its `work/`, locked; the server may read it, and only the launcher may write
};

// Makes the folder if need be, and takes it for this server alone, unless it may be `shared` for
// now. Root gives it to `server_uid`.
Result<DataFolder> claim_data_folder(const fs::path& path, uid_t server_uid, bool shared);

// How the server reaches the folder once it has given up root. See `LocalHost::data`.
fs::path way_into(const DataFolder& data);

// Takes the lock on an open `work/`. False if another server has it.
Result<bool> try_to_lock(int work);

}  // namespace tenure::backends
