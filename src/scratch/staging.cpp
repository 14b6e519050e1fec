#include "scratch/staging.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "backends/local/beneath.hpp"
#include "backends/local/disks.hpp"
#include "backends/local/errands.hpp"
#include "base/rest.hpp"
#include "base/text.hpp"
#include "scratch/copier.hpp"
#include "scratch/shell.hpp"

namespace tenure::scratch {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using backends::attempt;

constexpr int milliseconds_to_give_up = 5'000;

// One end of a transfer. Nothing leads out of a volume or the scratch, since whoever can write
// there could plant a link to files that the sandbox hides.
struct Place {
  int top = -1;  // none for the host's own paths
  fs::path path;

  [[nodiscard]] Result<Fd> open(int flags) const {
    if (top >= 0) return backends::open_beneath(top, path, flags);
    Fd file(::open(path.c_str(), flags | O_CLOEXEC));
    TRY(attempt(*file, "open", path));
    return file;
  }

  [[nodiscard]] Place parent() const { return {top, path.parent_path()}; }

  // Makes those on the way too, with the same mode.
  [[nodiscard]] Result<Fd> make_folder(mode_t mode) const {
    Result<Fd> folder = open(O_DIRECTORY);
    if (folder || folder.error().fault != Fault::not_found || path == path.parent_path()) {
      return folder;
    }
    Fd above = TRY(parent().make_folder(mode));
    if (!path.has_filename()) return above;
    if (mkdirat(*above, path.filename().c_str(), mode) < 0 && errno != EEXIST) {
      return backends::refusal("make the folder", path);
    }
    return open(O_DIRECTORY);
  }
};

// Each gives the folder that it wrote to.
Result<Fd> copy_folder(Copier& copier, const Place& from, const Place& to) {
  const Fd source = TRY(from.open(O_DIRECTORY));
  const struct stat status = TRY(backends::examine(*source, ""));
  const bool is_new = !to.open(O_PATH);
  Fd into = TRY(to.make_folder((status.st_mode & 0755) | S_IRWXU));
  TRY(copier.copy_contents(*source, *into));
  if (is_new) make_like(*into, status);
  return into;
}

Result<Fd> copy_file(Copier& copier, const Place& from, const Place& to) {
  const Fd source = TRY(from.open(O_NONBLOCK));
  const mode_t mode = TRY(backends::examine(*source, "")).st_mode;
  if (!S_ISREG(mode)) {
    return fail(Fault::refused, "it is no file{}", S_ISDIR(mode) ? "; use type=directory" : "");
  }
  const bool is_folder = !to.path.has_filename() || to.open(O_PATH | O_DIRECTORY);
  Fd into = TRY((is_folder && to.path.has_filename() ? to : to.parent()).make_folder(0755));
  TRY(copier.copy_file(*source, *into, (is_folder ? from : to).path.filename()));
  return into;
}

class Stager {
 public:
  explicit Stager(const Staging& staging) : staging_(staging), order_(staging.order) {}

  Result<> run() {
    for (const Volume& volume : order_.volumes) {
      const Fd folder = TRY(backends::open_disk(volume.disk, staging_.host));
      volumes_[volume.path] = TRY(backends::mount_for(staging_.account, *folder));
    }
    TRY(backends::become(staging_.account));
    umask(0);
    copier_.is_final = !is_inward();
    top_ = TRY(backends::open_file(staging_.folder, O_PATH | O_DIRECTORY));
    const std::jthread reporter([this](const std::stop_token& stop) { report(stop); });
    Result<> outcome;
    for (const Transfer& transfer : order_.transfers) {
      const Result<> made = make(transfer);
      if (made || !outcome) continue;
      outcome = fail(made.error().fault, "copying {} {}: {}", is_inward() ? "from" : "to",
                     printable(transfer.outside), made.error().message);
      if (is_inward()) break;
    }
    return outcome;
  }

 private:
  [[nodiscard]] bool is_inward() const { return order_.phase == Phase::staging_in; }

  [[nodiscard]] Result<Place> place_of(const fs::path& outside) const {
    for (const auto& [path, mount] : volumes_) {
      if (!backends::is_within(outside, path)) continue;
      return Place{*mount, fs::path(outside.native().substr(path.size())).relative_path()};
    }
    if (staging_.account.linked) return Place{.path = outside};
    return fail(Fault::forbidden, "work that has no Unix account reaches only its volumes");
  }

  // A job that links to its best checkpoint names it by the path at which it sees its scratch.
  [[nodiscard]] Place result_at(fs::path path) const {
    std::error_code ignored;
    const fs::path target = fs::read_symlink(staging_.folder / path, ignored);
    for (const fs::path seen : {client_folder(order_.job), std::string(backends::scratch_inside)}) {
      if (backends::is_within(target, seen)) path = target.lexically_relative(seen);
    }
    return {*top_, path};
  }

  Result<> make(const Transfer& transfer) {
    const Place outside = TRY(place_of(transfer.outside));
    const Place from = is_inward() ? outside : result_at(transfer.inside);
    const Place to = is_inward() ? Place{*top_, transfer.inside} : outside;
    const Fd into = TRY((transfer.is_folder ? copy_folder : copy_file)(copier_, from, to));
    // The original is about to be destroyed.
    return is_inward() ? Result<>{} : attempt(syncfs(*into), "write", transfer.outside);
  }

  void report(const std::stop_token& stop) {
    for (bool goes_on = true; goes_on;) {
      goes_on = rest(stop, 500ms);
      copier_.is_stopped = has_hung_up(staging_.server);
      staging_.report(
          {Bytes{copier_.bytes}, Bytes{copier_.all_bytes}, copier_.files, copier_.all_files});
    }
  }

  const Staging& staging_;
  const Order& order_;
  std::map<std::string, Fd> volumes_;
  Fd top_;
  Copier copier_;
};

}  // namespace

Result<> stage(const Staging& staging) {
  backends::Ends line = TRY(backends::make_socket_pair(SOCK_STREAM));
  const pid_t pid = fork();
  TRY(backends::check(pid, "start a process"));
  if (pid == 0) {
    Result<std::string> outcome;
    if (const Result<> ran = Stager(staging).run(); !ran) outcome = std::unexpected(ran.error());
    const std::string answer = backends::encode_answer(outcome);
    _exit(backends::send_message(*line.theirs, answer) ? 0 : 1);
  }
  line.theirs = Fd();
  std::array<pollfd, 2> watched{{{*line.ours, POLLIN}, {staging.server, POLLRDHUP}}};
  poll(watched.data(), watched.size(), -1);
  // If it is no longer wanted, it has a moment in which to remove a half-written file.
  if (poll(watched.data(), 1, milliseconds_to_give_up) == 0) kill(pid, SIGKILL);
  const Result<std::string> answer = backends::receive_message(*line.ours);
  waitpid(pid, nullptr, 0);
  if (!answer) return fail(Fault::unavailable, "the process that copied was killed");
  TRY(backends::decode_answer(*answer));
  return {};
}

}  // namespace tenure::scratch
