#include "backends/local/supervisor.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "backends/local/environment.hpp"
#include "backends/local/gang.hpp"
#include "backends/local/network/lease.hpp"
#include "backends/local/nvidia/mps.hpp"
#include "backends/local/records.hpp"
#include "backends/variables.hpp"

namespace tenure::backends {
namespace {

// The supervisor's descriptors, after the standard three.
enum : int { program_fd = 3, assignment_fd, deadlines_fd, started_fd };

std::string cgroup_name(const Assignment& assignment, int rank) {
  return fmt::format("{}-{}-{}", assignment.host.cgroup_prefix, to_text(assignment.id), rank);
}

// A port that is free now. Where work shares the machine's network, a fixed one would collide.
Result<int> free_port() {
  const Fd probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{.sin_family = AF_INET};
  socklen_t size = sizeof address;
  TRY(check(bind(*probe, reinterpret_cast<sockaddr*>(&address), size), "find a free port"));
  TRY(check(getsockname(*probe, reinterpret_cast<sockaddr*>(&address), &size), "read a port"));
  return ntohs(address.sin_port);
}

// An earlier attempt may have run as another account. None of its processes is left to swap a name
// for a link. The top goes last, so that a crash leaves this to be done again.
Result<> hand_over(const fs::path& files, const Account& account) {
  struct stat top{};
  TRY(check(lstat(files.c_str(), &top), "examine", files.native()));
  if (top.st_uid == account.uid && top.st_gid == account.gid) return {};
  std::error_code error;
  for (fs::recursive_directory_iterator each(files, error); !error && each != end(each);
       each.increment(error)) {
    std::ignore = lchown(each->path().c_str(), account.uid, account.gid);
  }
  return check(lchown(files.c_str(), account.uid, account.gid), "hand over", files.native());
}

Result<> start_workers(const Assignment& assignment, Gang& gang, network::Lease& lease) {
  const auto& [id, launch, host] = assignment;
  TRY(validate(launch, host));
  const Account account = TRY(account_for(launch.identity, host.first_uid));
  const fs::path files = private_folder(id.workload);
  TRY(make_folder(files, 0700));
  TRY(hand_over(files, account));

  gang.answer(TRY(bind_at(door_socket(id), SOCK_DGRAM, host.first_uid)));
  if (host.own_networks) {
    lease = TRY(network::take_lease(host, id.workload, launch.identity.group_number));
  }

  const int port = launch.workers.size() > 1 ? TRY(free_port()) : 0;
  for (int rank = 0; rank < std::ssize(launch.workers); ++rank) {
    const std::string name = cgroup_name(assignment, rank);
    TRY(make_cgroup(host.hierarchies, name, launch.workers[rank]));
    const Cgroup cgroup = name_cgroup(host.hierarchies, name);
    const Command command = command_for(assignment, account, rank, port);
    Sandbox sandbox =
        TRY(start_sandbox(assignment, account, rank, cgroup, lease, command, program_fd));
    gang.add(std::move(sandbox), cgroup, launch.workers[rank].memory);
  }
  return {};
}

// Fails only if nothing ran.
Result<Outcome> run_attempt(Assignment assignment, Record& record) {
  const auto& [id, launch, host] = assignment;
  for (int rank = 0; rank < std::ssize(launch.workers); ++rank) {
    for (auto& folder : name_cgroup(host.hierarchies, cgroup_name(assignment, rank))) {
      record.cgroups.push_back(std::move(folder));
    }
  }
  const Shares shares = take_shares(assignment);
  record.report.share_limit = shares.limit;
  // From here on, nothing will start this attempt again.
  record.report.started = clock_now();
  TRY(store_record(record));

  LogWriter log = TRY(LogWriter::open(log_file(id.workload), host.log_limit));
  if (id.number > 1) log.note(fmt::format("Attempt {} starts.", id.number));
  if (!shares.note.empty()) log.note(shares.note);
  Gang gang(log, deadlines_fd, Fd(started_fd), is_led(launch));
  network::Lease lease;
  if (const auto ready = start_workers(assignment, gang, lease); !ready) {
    gang.abandon(ready.error().message);
  }
  Outcome outcome = gang.run();
  unlink(door_socket(id).c_str());
  if (!gang.commands_ran()) record.report.started.reset();

  log.write_tail();
  if (!outcome.reason.empty()) log.note(outcome.reason);
  log.sync();
  // A process stuck in a driver still holds its card, so this waits for as long as it takes.
  while (!remove_cgroup(record.cgroups)) usleep(10'000);
  return outcome;
}

}  // namespace

Result<Supervisor> start_supervisor(const Assignment& assignment, int program) {
  TRY(hold_room_for_record(assignment.id));
  const fs::path fifo = deadline_fifo(assignment.id);
  if (mkfifo(fifo.c_str(), 0600) < 0 && errno != EEXIST) return cannot("make", fifo.native());
  // Opened before the fork, so that there is no moment when a supervisor cannot be found.
  const Fd deadlines = TRY(open_file(fifo, O_RDWR | O_NONBLOCK));
  Fd ours = TRY(open_file(fifo, O_WRONLY | O_NONBLOCK));
  const Fd nothing = TRY(open_file("/dev/null", O_RDWR));
  const Fd file = TRY(make_memory_file(encode(assignment)));
  Ends started = TRY(make_pipe());
  const std::vector<std::string> words = {supervisor_name, supervisor_flag, to_text(assignment.id)};

  const pid_t child = fork();
  TRY(check(child, "start a supervisor"));
  if (child == 0) {
    // Leaves the server's session and its family, so that nothing aimed at those reaches it.
    setsid();
    if (fork() == 0 &&
        start_afresh({*nothing, *nothing, *nothing, program, *file, *deadlines, *started.theirs})) {
      fexecve(program_fd, c_strings(words).data(), c_strings({}).data());
    }
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  return Supervisor{std::move(ours), std::move(started.ours)};
}

std::optional<Supervisor> find_supervisor(AttemptId id) {
  auto deadlines = open_file(deadline_fifo(id), O_WRONLY | O_NONBLOCK);
  if (!deadlines) return std::nullopt;
  return Supervisor{.deadlines = *std::move(deadlines)};
}

void give_notice(const Supervisor& supervisor, Time kill_at) {
  const std::int64_t seconds = kill_at.time_since_epoch().count();
  std::ignore = write(*supervisor.deadlines, &seconds, sizeof seconds);
}

int run_supervisor() {
  prctl(PR_SET_NAME, supervisor_name);
  std::signal(SIGPIPE, SIG_IGN);
  const auto assignment = decode<Assignment>(read_all(assignment_fd).value_or(""));
  if (!assignment) return 2;

  Record record{.report = {.id = assignment->id}};
  const auto outcome = run_attempt(*assignment, record);
  if (!outcome) record.report.started.reset();
  record.report.outcome =
      outcome ? *outcome : without_code(Ending::failed_to_start, outcome.error().message);
  // A disk's fault must not lose the exit code. A data folder that was deleted will not come back.
  for (;; sleep(1)) {
    const auto stored = store_last_record(record);
    if (stored || stored.error().fault == Fault::not_found) return 0;
  }
}

}  // namespace tenure::backends
