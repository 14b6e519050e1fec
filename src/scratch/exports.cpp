#include "scratch/exports.hpp"

#include "scratch/mounts.hpp"

namespace tenure::scratch {
namespace {

using enum site::NfsServer;

// The kernel's is where `exportfs -r` finds it, so that an admin who runs that takes nothing away.
std::string file_of(const Export& one) {
  return one.by == kernel ? fmt::format("/etc/exports.d/tenure-{}.exports", one.name)
                          : fmt::format("{}/{}.conf", server_folders, one.name);
}

Words to_ganesha(std::string_view method, const Words& arguments = {}) {
  Words words{"dbus-send",
              "--system",
              "--print-reply",
              "--dest=org.ganesha.nfsd",
              "/org/ganesha/nfsd/ExportMgr",
              fmt::format("org.ganesha.nfsd.exportmgr.{}", method)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

// `mountpoint` keeps it from serving the bare folder after a reboot.
std::string for_kernel(const Export& one, const std::vector<std::string>& addresses) {
  std::string line = one.folder;
  for (const std::string& address : addresses) {
    line += fmt::format(" {}(rw,sync,root_squash,no_subtree_check,mountpoint,fsid={})", address,
                        one.id);
  }
  return line + "\n";
}

std::string for_ganesha(const Export& one, const std::vector<std::string>& addresses) {
  return fmt::format(R"(EXPORT {{
  Export_Id = {0};
  Path = "{1}";
  Pseudo = "{1}";
  Protocols = 3, 4;
  SecType = sys;
  Squash = Root_Squash;
  Access_Type = None;
  FSAL {{ Name = VFS; }}
  CLIENT {{ Clients = {2}; Access_Type = RW; }}
}}
)",
                     one.id, one.folder, fmt::join(addresses, ", "));
}

// `exportfs -r` also fails for a fault in another's export, and does the rest all the same.
Result<> reload_kernels(const Shell& shell, const Export& one, bool should_be_there) {
  const Shell::Ran reloaded = TRY(shell.ask(one.server, {"exportfs", "-r"}));
  if (reloaded.succeeded) return {};
  const std::string table = TRY(shell.read(one.server, {"exportfs", "-s"}));
  if (table.contains(one.folder) == should_be_there) return {};
  return fail(Fault::unavailable, "{}", reloaded.complaint);
}

// The id may be that of one of the site's own exports, which must be left alone.
Result<bool> ganesha_has(const Shell& shell, const Export& one) {
  const Shell::Ran shown =
      TRY(shell.ask(one.server, to_ganesha("DisplayExport", {fmt::format("uint16:{}", one.id)})));
  if (shown.succeeded) return shown.output.contains(one.folder);
  // One that is not running has forgotten it.
  if (shown.complaint.contains("not found") || shown.complaint.contains("ServiceUnknown")) {
    return false;
  }
  return fail(Fault::unavailable, "{}", shown.complaint);
}

}  // namespace

Result<> Export::add(const Shell& shell, const std::vector<std::string>& addresses) const {
  const std::string file = file_of(*this);
  TRY(shell.write(server, file, (by == kernel ? for_kernel : for_ganesha)(*this, addresses)));
  if (by == kernel) return reload_kernels(shell, *this, true);
  return shell.run(
      server,
      to_ganesha("AddExport", {"string:" + file, fmt::format("string:EXPORT(Export_Id={})", id)}));
}

// Its file is the first to come and the last to go, so a machine that has never exported anything
// needs no NFS server.
Result<> Export::remove(const Shell& shell) const {
  const std::string file = file_of(*this);
  if (!TRY(shell.ask(server, {"test", "-e", file})).succeeded) return {};
  if (by == kernel) {
    TRY(shell.run(server, {"truncate", "--size", "0", file}));
    TRY(reload_kernels(shell, *this, false));
  } else if (TRY(ganesha_has(shell, *this))) {
    TRY(shell.run(server, to_ganesha("RemoveExport", {fmt::format("uint16:{}", id)})));
  }
  return shell.run(server, {"rm", file});
}

Result<> Export::check_server(const Shell& shell) const {
  return shell.run(server, by == kernel ? Words{"exportfs", "-s"} : to_ganesha("ShowExports"));
}

}  // namespace tenure::scratch
