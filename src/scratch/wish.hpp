#pragma once

// What a script's #DW lines ask for.

#include "base/json.hpp"

namespace tenure::scratch {

inline constexpr const char* path_variable = "DW_JOB_STRIPED";

struct Transfer {
  std::string outside;  // an absolute path in permanent storage
  std::string inside;   // from the top of the scratch; empty for the top itself
  bool is_folder = false;

  friend bool operator==(const Transfer&, const Transfer&) = default;
};
BOOST_DESCRIBE_STRUCT(Transfer, (), (outside, inside, is_folder))

struct Wish {
  std::string pool;  // a disk group; empty for the default one
  Bytes capacity;
  std::vector<Transfer> stage_in;
  std::vector<Transfer> stage_out;

  friend bool operator==(const Wish&, const Wish&) = default;
};
BOOST_DESCRIBE_STRUCT(Wish, (), (pool, capacity, stage_in, stage_out))

}  // namespace tenure::scratch
