#include "backends/kubernetes/doors.hpp"

#include "backends/frames.hpp"
#include "http/url.hpp"

namespace tenure::backends::kubernetes {
namespace {

using Messages = std::vector<std::string>;

// Each of Kubernetes' messages begins with one of these.
enum : char {
  data = 0,
  input = 0,
  output = 1,
  errors = 2,
  status = 3,
  resize = 4,
  closes = '\xff'
};

http::Dialect forwarding() {
  const auto bytes_of = [first = true](std::string_view message) mutable {
    if (!message.starts_with(data)) return std::string();
    constexpr std::size_t with_port = 3;  // which comes before all else
    return std::string(
        message.substr(std::min(std::exchange(first, false) ? with_port : 1, message.size())));
  };
  const auto messages_for = [](std::string_view bytes) {
    return bytes.empty() ? Messages{} : Messages{std::string(1, data).append(bytes)};
  };
  return {bytes_of, messages_for};
}

std::string frames_of(Channel channel, std::string_view bytes) {
  std::string frames;
  for (std::size_t start = 0; start < bytes.size(); start += largest_payload) {
    frames += frame(channel, bytes.substr(start, largest_payload));
  }
  return frames;
}

std::string last_frames(const Json& outcome) {
  if (text_at(outcome, "/status") == "Success") return byte_frame(Channel::exit, 0);
  for (const Json& cause : items_at(outcome, "/details/causes")) {
    if (text_at(cause, "/reason") != "ExitCode") continue;
    return byte_frame(Channel::exit,
                      static_cast<int>(parse_integer(text_at(cause, "/message")).value_or(1)));
  }
  return frames_of(Channel::errors, "[tenure] " + text_at(outcome, "/message") + "\n") +
         byte_frame(Channel::exit, 126);
}

// Signals have no counterpart, and are dropped.
http::Dialect executing(std::optional<TerminalSize> terminal) {
  const auto bytes_of = [](std::string_view message) -> std::string {
    if (message.size() < 2) return "";
    const std::string_view rest = message.substr(1);
    if (message.front() == status) return last_frames(parse_json(rest).value_or(nullptr));
    return frames_of(message.front() == output ? Channel::output : Channel::errors, rest);
  };
  const auto messages_for = [unread = terminal ? resize_frame(*terminal)
                                               : ""](std::string_view bytes) mutable {
    Messages messages;
    unread += bytes;
    while (const std::optional<Frame> next = take_frame(unread).value_or(std::nullopt)) {
      if (next->channel == Channel::resize) {
        const auto [rows, columns] = size_in(*next);
        messages.push_back(char{resize} + write_json(Object{{"Width", columns}, {"Height", rows}}));
      } else if (next->channel == Channel::input) {
        messages.push_back(next->payload.empty() ? std::string{closes, input}
                                                 : char{input} + next->payload);
      }
    }
    return messages;
  };
  return {bytes_of, messages_for};
}

}  // namespace

Result<Fd> Doors::enter(const Pod& pod, std::string_view whose, Purpose purpose, int port) const {
  const auto knock = [&]() -> Result<Fd> {
    Result<Fd> line =
        route_ == Route::direct ? dial(pod.address, door_port) : forward(pod, door_port);
    if (!line) return fail(Fault::unavailable, "{}", line.error().message);
    TRY(greet(**line, token_of(whose), purpose, port));
    return line;
  };
  // For a port, a refusal is the usual answer until the work listens, and its callers ask again.
  return purpose == Purpose::connect ? knock() : keep_knocking(knock);
}

Result<Fd> Doors::forward(const Pod& pod, int port) const {
  return client_.open_socket(fmt::format("{}/portforward?ports={}", pod.path(), port),
                             "v4.channel.k8s.io", forwarding());
}

Result<Fd> Doors::execute(const Pod& pod, const Execution& execution) const {
  const auto first = std::ranges::find(pod.containers, false, &Container::is_init);
  if (first == pod.containers.end()) return fail(Fault::conflict, "Its pod is not running.");
  std::string path = fmt::format("{}/exec?container={}&stdin=true&stdout=true&{}=true", pod.path(),
                                 first->name, execution.terminal ? "tty" : "stderr");
  for (const std::string& word : execution.command.empty() ? Messages{"sh"} : execution.command) {
    path += "&command=" + http::escape(word);
  }
  return client_.open_socket(path, "v5.channel.k8s.io", executing(execution.terminal));
}

}  // namespace tenure::backends::kubernetes
