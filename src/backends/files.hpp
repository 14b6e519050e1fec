#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "backends/launch.hpp"
#include "base/ids.hpp"
#include "base/json.hpp"
#include "base/time.hpp"

// The files of volumes and workloads, as reached from outside any workload.
namespace tenure::backends {

BOOST_DESCRIBE_STRUCT(Disk, (),
                      (name, lane_folder, group_number, made, storage_class, size, project))

enum class FileKind : std::uint8_t { file, folder, link, other };
BOOST_DESCRIBE_ENUM(FileKind, file, folder, link, other)

struct File {
  std::string name;
  FileKind kind = FileKind::file;
  Bytes size;
  Time modified_at{};
  bool executable = false;
};
BOOST_DESCRIBE_STRUCT(File, (), (name, kind, size, modified_at, executable))

struct Listing {
  FileKind kind = FileKind::folder;  // of the path itself
  std::vector<File> files;           // by name; for a path that is no folder, that one file
  bool more = false;
};
BOOST_DESCRIBE_STRUCT(Listing, (), (kind, files, more))

// A tree of files, and the rights with which it is entered. No path or link leads out of it.
struct Tree {
  std::optional<Disk> volume;  // or else:
  WorkloadId workload;         // its private folder
  std::string top;             // a folder of that, which stands for the whole
  Identity identity;
};

// Where a workload's private folder, and its copy in an archive, keep these.
inline constexpr const char* output_folder = "output";
inline constexpr const char* checkpoint_folder = "checkpoint";

// Gives a file piece by piece, and an empty piece at its end.
using Download = std::function<Result<std::string>()>;

// A file on its way in. Unless it is finished, it leaves no trace, and any old file stays.
class Draft {
 public:
  virtual ~Draft() = default;
  virtual Result<> append(std::string_view bytes) = 0;
  virtual Result<File> finish() = 0;
};

// Any thread may call these, and they may take long. A volume is made when it is first reached.
// Paths are relative, and have no empty parts or dots; the empty one is the top.
class Files {
 public:
  virtual ~Files() = default;

  [[nodiscard]] virtual Result<Listing> list(const Tree& tree, const std::string& path,
                                             const std::string& after, int most) const = 0;
  [[nodiscard]] virtual Result<Download> read(const Tree& tree, const std::string& path) const = 0;
  // These three make the folders that are missing on the way.
  [[nodiscard]] virtual Result<std::shared_ptr<Draft>> write(const Tree& tree,
                                                             const std::string& path,
                                                             bool executable) const = 0;
  [[nodiscard]] virtual Result<File> make_folder(const Tree& tree,
                                                 const std::string& path) const = 0;
  // `Fault::conflict` if `to` exists.
  [[nodiscard]] virtual Result<File> rename(const Tree& tree, const std::string& path,
                                            const std::string& to) const = 0;
  [[nodiscard]] virtual Result<> remove(const Tree& tree, const std::string& path,
                                        bool recursive) const = 0;

  // The rest can be stopped, and repeated without harm.

  // The space that a volume takes.
  [[nodiscard]] virtual Result<Bytes> measure(const Disk& volume, std::stop_token stop) const = 0;
  // Copies a workload's log and output folder to `log` and `output` in `into`, with its rights.
  // They are on disk when this succeeds. The source is never changed, and an `output` that was
  // there becomes `output.N`.
  [[nodiscard]] virtual Result<> archive(WorkloadId workload, const Tree& into,
                                         std::stop_token stop) const = 0;
  // Deletes a whole volume or private folder.
  [[nodiscard]] virtual Result<> destroy(const Tree& tree, std::stop_token stop) const = 0;
};

}  // namespace tenure::backends
