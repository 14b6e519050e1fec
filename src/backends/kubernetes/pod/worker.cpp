#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <csignal>

#include "backends/kubernetes/pod/door.hpp"
#include "backends/kubernetes/pod/places.hpp"
#include "backends/kubernetes/pod/roles.hpp"
#include "backends/local/init.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr const char* last_words = "/dev/termination-log";
constexpr int between_looks_ms = 50;

// Workers start together, once the server has told each where all of them are.
Result<std::vector<std::string>> await_peers() {
  const Fd notice = watch_signals({SIGTERM});
  for (;;) {
    const std::string text = TRY(read_file(fs::path(peers_folder) / peers_file));
    const std::vector<std::string_view> addresses = split(text, ',');
    if (!addresses.empty()) return std::vector<std::string>(addresses.begin(), addresses.end());
    if (pollfd watched{*notice, POLLIN}; poll(&watched, 1, between_looks_ms) <= 0) continue;
    TRY(write_setting(last_words, said_noticed));
    return fail(Fault::conflict, "It had notice before all of its workers were there.");
  }
}

// By a file, since the cluster's DNS would remember for a while that a name was not there yet.
Result<> name_peers(const std::vector<std::string_view>& names,
                    const std::vector<std::string>& addresses) {
  const Fd hosts = TRY(open_file("/etc/hosts", O_WRONLY | O_APPEND));
  for (std::size_t rank = 0; rank < std::min(names.size(), addresses.size()); ++rank) {
    TRY(write_all(*hosts, fmt::format("{} {}\n", addresses[rank], names[rank])));
  }
  return {};
}

Result<Command> command_of(int rank) {
  const fs::path plan = plan_folder;
  const Command shared = TRY(decode<Command>(TRY(read_file(plan / variables_file))));
  Command own = TRY(decode<Command>(TRY(read_file(plan / std::to_string(rank)))));
  own.words = shared.words;
  own.environment.insert(own.environment.begin(), shared.environment.begin(),
                         shared.environment.end());
  std::vector<std::string> of_image;
  for (char** each = environ; *each != nullptr; ++each) of_image.emplace_back(*each);
  own.environment = merge_variables(of_image, own.environment);
  return own;
}

}  // namespace

std::vector<std::string> merge_variables(const std::vector<std::string>& of_image,
                                         const std::vector<std::string>& of_attempt) {
  const auto parts = [](const std::string& entry) {
    const std::size_t equals = entry.find('=');
    return std::pair(entry.substr(0, equals), entry.substr(std::min(equals, entry.size() - 1) + 1));
  };
  std::map<std::string, std::string> variables;
  for (const std::string& entry : of_image) variables.insert(parts(entry));
  variables.erase(address_variable);
  for (const std::string& entry : of_attempt) {
    auto [name, value] = parts(entry);
    // Which cards it has, and how much of them, is the driver's to say.
    if (name.ends_with("_VISIBLE_DEVICES") || name.starts_with("CUDA_DEVICE_SM_LIMIT") ||
        name.starts_with("CUDA_DEVICE_MEMORY_")) {
      continue;
    }
    // A submitter's shell knows nothing of the image's programs and libraries.
    const bool is_list = name == "PATH" || name == "LD_LIBRARY_PATH" || name == "LD_PRELOAD";
    if (is_list && variables.contains(name)) value += ":" + variables[name];
    variables[name] = std::move(value);
  }
  std::vector<std::string> merged;
  merged.reserve(variables.size());
  for (const auto& [name, value] : variables) merged.push_back(name + "=" + value);
  return merged;
}

Result<> run_worker(std::span<const std::string> arguments) {
  // With one stream, the log has lines in the order in which they were written.
  dup2(STDOUT_FILENO, STDERR_FILENO);
  const auto rank = static_cast<int>(TRY(parse_integer(arguments[0])));
  const std::vector<std::string_view> names = split(arguments[2], ',');
  const Fd held = watch_signals({SIGTERM});  // for init to find, if it comes before then
  Fd door = TRY(open_door());
  Command command = TRY(command_of(rank));
  std::vector<std::string> peers;
  if (names.size() > 1) {
    peers = TRY(await_peers());
    TRY(name_peers(names, peers));
    command.environment.push_back("MASTER_ADDR=" + peers.front());
  }
  for (const std::string& note : arguments.subspan(3)) fmt::print(stderr, "[tenure] {}\n", note);
  if (chdir(arguments[1].c_str()) < 0) {
    fmt::print(stderr, "[tenure] {} is not open to this work, so it starts in {}.\n", arguments[1],
               private_folder_inside);
    TRY(check(chdir(private_folder_inside), "enter", private_folder_inside));
  }

  const std::string token = TRY(read_file(fs::path(plan_folder) / token_file));
  Ends control = TRY(make_socket_pair(SOCK_SEQPACKET));
  // A child with no exit signal is hidden from init's `wait`.
  const long doorman = syscall(SYS_clone, 0, 0, 0, 0, 0);
  TRY(check(doorman, "start a process"));
  if (doorman == 0) {
    control.ours = Fd();
    run_doorman(std::move(door), *control.theirs, token, rank, peers);
  }
  // Init has this descriptor by its number, and needs no other.
  TRY(check(dup2(*control.ours, init_fd::control), "pass a descriptor on"));
  close_range(STDERR_FILENO + 1, init_fd::control - 1, 0);
  closefrom(init_fd::control + 1);
  run_init_in_pod(std::move(command), last_words);
}

}  // namespace tenure::backends::kubernetes
