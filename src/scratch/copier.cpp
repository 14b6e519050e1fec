#include "scratch/copier.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <climits>
#include <map>

#include "backends/local/beneath.hpp"
#include "base/text.hpp"
#include "scratch/parallel.hpp"

namespace tenure::scratch {
namespace {

namespace fs = std::filesystem;
using backends::attempt;
using backends::open_beneath;
using backends::refusal;

constexpr off_t buffer_size = 1 << 20;
constexpr off_t part_size = 32 << 20;
constexpr std::size_t batch_size = 32;
// Not set-user-id or set-group-id, since a copy may have another owner than its original.
constexpr mode_t kept_bits = 0777 | S_ISVTX;

struct Entry {
  fs::path path;  // from the top
  struct stat status{};
};

std::array<timespec, 2> times_of(const struct stat& status) {
  return {status.st_atim, status.st_mtim};
}

bool has_holes(const struct stat& status) { return status.st_blocks * 512 < status.st_size; }

// One regular file, between open descriptors.
struct Contents {
  Copier& copier;
  const Entry& entry;
  int from;
  int to;

  [[nodiscard]] Result<> copy() const {
    const off_t size = entry.status.st_size;
    // What must be on the disk before the original goes is sooner there past the cache.
    const Fd direct(
        copier.is_final && size > part_size
            ? open(fmt::format("/proc/self/fd/{}", to).c_str(), O_WRONLY | O_DIRECT | O_CLOEXEC)
            : -1);
    TRY(in_parallel((size + part_size - 1) / part_size, [&](std::size_t part) -> Result<> {
      const off_t begin = static_cast<off_t>(part) * part_size;
      return copy_part(begin, std::min(begin + part_size, size), direct ? *direct : to);
    }));
    if (has_holes(entry.status)) TRY(attempt(ftruncate(to, size), "write", entry.path));
    // A network file system reports a full disk only when a descriptor is closed.
    TRY(attempt(close(dup(to)), "write", entry.path));
    return attempt(futimens(to, times_of(entry.status).data()), "write", entry.path);
  }

  [[nodiscard]] Result<> copy_part(off_t at, off_t end, int for_whole_blocks) const {
    struct alignas(4096) Block : std::array<char, buffer_size> {};
    thread_local const auto block = std::make_unique<Block>();
    Block& buffer = *block;
    while (at < end) {
      if (copier.is_stopped) return fail(Fault::unavailable, "the copy is no longer wanted");
      off_t next = has_holes(entry.status) ? lseek(from, at, SEEK_DATA) : at;
      if (next < 0 && errno != ENXIO) return refusal("read", entry.path);
      if (next == at) {
        const ssize_t got = pread(from, buffer.data(), std::min(buffer_size, end - at), at);
        TRY(attempt(got, "read", entry.path));
        if (got == 0) {
          return fail(Fault::conflict, "{} shrank meanwhile", in_quotes(entry.path.native()));
        }
        const bool is_whole = got == buffer_size && at % buffer_size == 0;
        const ssize_t written = pwrite(is_whole ? for_whole_blocks : to, buffer.data(), got, at);
        TRY(attempt(written, "write", entry.path));
        next += written;
      }
      next = next < 0 ? end : std::min(next, end);
      copier.bytes += next - std::exchange(at, next);
    }
    return {};
  }
};

Result<> copy_regular(Copier& copier, const Entry& entry, int file, int into) {
  const std::string name = entry.path.filename();
  const mode_t mode = entry.status.st_mode & kept_bits;
  const Fd made(openat(into, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (made) {
    const Result<> copied = Contents{copier, entry, file, *made}.copy();
    if (!copied) unlinkat(into, name.c_str(), 0);
    return copied;
  }
  if (errno != EEXIST) return refusal("write", entry.path);
  auto successor = TRY(backends::Replacement::begin(into, name, mode));
  TRY(Contents{copier, entry, file, *successor.file()}.copy());
  return successor.commit();
}

// `make` fails if the name is taken, which it is after an earlier try.
Result<> make_afresh(int into, const fs::path& path, const std::function<int(const char*)>& make) {
  const std::string name = path.filename();
  if (make(name.c_str()) == 0) return {};
  if (errno != EEXIST) return refusal("make", path);
  TRY(attempt(unlinkat(into, name.c_str(), 0), "replace", path));
  return attempt(make(name.c_str()), "make", path);
}

Result<> copy_entry(Copier& copier, const Entry& entry, int from, int into) {
  const std::string name = entry.path.filename();
  if (S_ISREG(entry.status.st_mode)) {
    const Fd file(openat(from, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    TRY(attempt(*file, "read", entry.path));
    return copy_regular(copier, entry, *file, into);
  }
  std::array<char, PATH_MAX + 1> target{};
  TRY(attempt(readlinkat(from, name.c_str(), target.data(), PATH_MAX), "read", entry.path));
  TRY(make_afresh(into, entry.path,
                  [&](const char* link) { return symlinkat(target.data(), into, link); }));
  utimensat(into, name.c_str(), times_of(entry.status).data(), AT_SYMLINK_NOFOLLOW);
  return {};
}

class Tree {
 public:
  Tree(Copier& copier, int from, int into) : copier_(copier), from_(from), into_(into) {}

  Result<> copy() {
    TRY(read_folder(""));
    // Reading one adds more.
    for (std::size_t next = 0; next < folders_.size();) {
      const Entry folder = folders_[next++];
      TRY(make_folder(folder));
      TRY(read_folder(folder.path));
    }
    TRY(in_parallel(batches_.size(), [&](std::size_t i) { return copy_batch(batches_[i]); }));
    for (const Entry& entry : large_) TRY(copy_batch({entry}));
    for (const auto& [path, first] : further_names_) TRY(link(first, path));
    // Last, and from below, since writing changes a folder's time and its mode may forbid it.
    for (const Entry& folder : std::views::reverse(folders_)) {
      make_like(*TRY(open_folder(into_, folder.path, O_RDONLY)), folder.status);
    }
    return {};
  }

 private:
  static Result<Fd> open_folder(int top, const fs::path& path, int flags = O_PATH) {
    return open_beneath(top, path, flags | O_DIRECTORY | O_NOFOLLOW);
  }

  Result<> read_folder(const fs::path& path) {
    if (copier_.is_stopped) return fail(Fault::unavailable, "the copy is no longer wanted");
    const Fd folder = TRY(open_folder(from_, path, O_RDONLY));
    batches_.emplace_back();
    for (const std::string& name : TRY(backends::names_in(*folder))) {
      const struct stat status = TRY(backends::examine(*folder, name));
      const mode_t needed = S_ISDIR(status.st_mode) ? S_IRUSR | S_IXUSR : S_IRUSR;
      if (copier_.is_final && (status.st_mode & needed) != needed) {
        fchmodat(*folder, name.c_str(), (status.st_mode & kept_bits) | needed, 0);
      }
      add({path / name, status});
    }
    if (batches_.back().empty()) batches_.pop_back();
    return {};
  }

  // Pipes, sockets and devices are left out.
  void add(Entry entry) {
    const struct stat& status = entry.status;
    if (S_ISDIR(status.st_mode)) return folders_.push_back(std::move(entry));
    if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode)) return;
    if (status.st_nlink > 1) {
      const auto [first, is_new] =
          first_names_.try_emplace({status.st_dev, status.st_ino}, entry.path);
      if (!is_new) return void(further_names_.emplace(entry.path, first->second));
    }
    ++copier_.all_files;
    if (S_ISREG(status.st_mode)) copier_.all_bytes += status.st_size;
    if (status.st_size > part_size) return large_.push_back(std::move(entry));
    // A batch of large files would leave the other threads idle.
    const std::vector<Entry>& last = batches_.back();
    if (last.size() == batch_size || (!last.empty() && last.back().status.st_size > buffer_size)) {
      batches_.emplace_back();
    }
    batches_.back().push_back(std::move(entry));
  }

  [[nodiscard]] Result<> make_folder(const Entry& folder) const {
    const Fd parent = TRY(open_folder(into_, folder.path.parent_path()));
    const std::string name = folder.path.filename();
    const mode_t mode = (folder.status.st_mode & kept_bits) | S_IRWXU;
    if (mkdirat(*parent, name.c_str(), mode) == 0) return {};
    if (errno != EEXIST) return refusal("make the folder", folder.path);
    fchmod(*TRY(open_folder(into_, folder.path, O_RDONLY)), mode);
    return {};
  }

  // They are all in one folder.
  [[nodiscard]] Result<> copy_batch(const std::vector<Entry>& entries) const {
    const Fd from = TRY(open_folder(from_, entries.front().path.parent_path()));
    const Fd into = TRY(open_folder(into_, entries.front().path.parent_path()));
    for (const Entry& entry : entries) {
      TRY(copy_entry(copier_, entry, *from, *into));
      ++copier_.files;
    }
    return {};
  }

  [[nodiscard]] Result<> link(const fs::path& first, const fs::path& path) const {
    const Fd home = TRY(open_folder(into_, first.parent_path()));
    const Fd into = TRY(open_folder(into_, path.parent_path()));
    return make_afresh(*into, path, [&](const char* name) {
      return linkat(*home, first.filename().c_str(), *into, name, 0);
    });
  }

  Copier& copier_;
  int from_;
  int into_;
  std::vector<Entry> folders_;  // each before those in it
  std::vector<std::vector<Entry>> batches_;
  std::vector<Entry> large_;
  std::map<std::pair<dev_t, ino_t>, fs::path> first_names_;
  std::map<fs::path, fs::path> further_names_;
};

}  // namespace

Result<> Copier::copy_file(int file, int into, const std::string& name) {
  const Entry entry{name, TRY(backends::examine(file, ""))};
  ++all_files;
  all_bytes += entry.status.st_size;
  TRY(copy_regular(*this, entry, file, into));
  ++files;
  return {};
}

Result<> Copier::copy_contents(int from, int into) { return Tree(*this, from, into).copy(); }

void make_like(int folder, const struct stat& original) {
  fchmod(folder, original.st_mode & (kept_bits | S_ISGID));
  futimens(folder, times_of(original).data());
}

}  // namespace tenure::scratch
