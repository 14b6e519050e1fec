#pragma once

#include "base/json.hpp"

namespace tenure::scratch {

// The totals grow while folders are being read.
struct StagingProgress {
  Bytes bytes;
  Bytes all_bytes;
  std::int64_t files = 0;
  std::int64_t all_files = 0;
};
BOOST_DESCRIBE_STRUCT(StagingProgress, (), (bytes, all_bytes, files, all_files))

}  // namespace tenure::scratch
