#pragma once

#include "site/scratch.hpp"

namespace tenure::scratch {

// A disk, as it was when it was last examined.
struct Disk {
  std::string server;
  std::string path;
  Bytes size;
  std::string device;                    // the kernel's name for it
  std::string serial;                    // empty if it has none
  std::optional<std::string> objection;  // why it must not be formatted

  [[nodiscard]] bool is(const Disk& other) const {
    return server == other.server && path == other.path;
  }
};
BOOST_DESCRIBE_STRUCT(Disk, (), (server, path, size, device, serial, objection))

// All that it takes to build one file system, find it again and destroy it, whatever becomes of the
// site file meanwhile.
//
// For cleaning up, a server that has been taken out of the site has an empty name.
struct Layout {
  std::string name;  // Lustre takes 8 characters at most
  site::ScratchMethod method;
  std::vector<Disk> disks;  // a disk's place here is the index of its MDT and its OST
  std::string manager;      // the server that has Lustre's MGS
  int export_id = 0;        // for NFS; no other live one has it
};
BOOST_DESCRIBE_STRUCT(Layout, (), (name, method, disks, manager, export_id))

// A file system's name is `t` and seven hexadecimal digits.
inline bool is_scratch_name(std::string_view name) {
  return name.size() == 8 && name.starts_with('t') &&
         name.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
}

// Stands for the machine that Tenure runs on.
inline constexpr const char* this_host = "localhost";

// Clients mount a file system in here: its job's nodes under the job's name, and this machine,
// while it stages, under the file system's own.
inline constexpr std::string_view client_folders = "/run/tenure-scratch";

inline std::string client_folder(std::string_view name) {
  return fmt::format("{}/{}", client_folders, name);
}

}  // namespace tenure::scratch
