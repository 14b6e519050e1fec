#include "backends/local/messages.hpp"

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include <algorithm>
#include <array>

namespace tenure::backends {
namespace {

namespace json = boost::json;

constexpr std::array<std::string_view, 7> ending_names = {
    "exited", "signalled", "killed", "out_of_memory", "failed_to_start", "withdrawn", "lost"};

// Each struct lists its fields once, and `field` either writes or reads them.
// clang-format off
void fields(AttemptId& id, auto field) {
  field("workload", id.workload.value); field("number", id.number);
}
void fields(Identity& who, auto field) {
  field("account", who.account); field("group_number", who.group_number);
}
void fields(Worker& worker, auto field) {
  field("cards", worker.cards); field("milli_gpus", worker.gpus.value);
  field("milli_cpus", worker.cpus.value); field("memory", worker.memory.value);
}
void fields(Launch& launch, auto field) {
  field("command", launch.command); field("environment", launch.environment);
  field("folder", launch.folder); field("identity", launch.identity);
  field("workers", launch.workers);
}
void fields(Attempt& attempt, auto field) {
  field("id", attempt.id); field("launch", attempt.launch); field("kill_at", attempt.kill_at);
}
void fields(Device& device, auto field) {
  field("cuda_name", device.cuda_name); field("file", device.file);
}
void fields(Hierarchy& hierarchy, auto field) {
  field("folder", hierarchy.folder); field("unified", hierarchy.unified);
  field("controllers", hierarchy.controllers);
}
void fields(Host& host, auto field) {
  field("data", host.data); field("first_uid", host.first_uid);
  field("log_limit", host.log_limit.value); field("device_folder", host.device_folder);
  field("devices", host.devices); field("hierarchies", host.hierarchies);
  field("cgroup_prefix", host.cgroup_prefix);
}
void fields(Assignment& assignment, auto field) {
  field("id", assignment.id); field("launch", assignment.launch); field("host", assignment.host);
}
void fields(Command& command, auto field) {
  field("words", command.words); field("environment", command.environment);
}
void fields(Outcome& outcome, auto field) {
  field("ending", outcome.ending); field("exit_code", outcome.exit_code);
  field("signal", outcome.signal); field("noticed", outcome.noticed);
  field("at", outcome.at); field("reason", outcome.reason);
}
void fields(Record& record, auto field) {
  field("id", record.report.id); field("started", record.report.started);
  field("outcome", record.report.outcome); field("cgroups", record.cgroups);
}
// clang-format on

using Variables = decltype(Launch::environment);

template <class T>
json::value write(const T& from) {
  if constexpr (std::is_integral_v<T> || std::is_same_v<T, std::string>) {
    return json::value(from);
  } else if constexpr (std::is_same_v<T, fs::path>) {
    return write(from.native());
  } else if constexpr (std::is_same_v<T, Time>) {
    return from.time_since_epoch().count();
  } else if constexpr (std::is_same_v<T, Ending>) {
    return json::string(ending_names.at(std::to_underlying(from)));
  } else if constexpr (std::is_same_v<T, Variables>) {
    json::object object;
    for (const auto& [name, value] : from) object[name] = value;
    return object;
  } else if constexpr (requires { *from; }) {
    return from ? write(*from) : json::value();
  } else if constexpr (requires { from.begin(); }) {
    json::array array;
    for (const auto& item : from) array.push_back(write(item));
    return array;
  } else {
    json::object object;
    fields(const_cast<T&>(from), [&](auto name, auto& field) { object[name] = write(field); });
    return object;
  }
}

// A field that is missing keeps its default, and an unknown one is passed over.
template <class T>
void read(const json::value& from, T& into) {
  if (from.is_null()) return;
  if constexpr (std::is_same_v<T, bool>) {
    into = from.as_bool();
  } else if constexpr (std::is_integral_v<T>) {
    into = from.to_number<T>();
  } else if constexpr (std::is_same_v<T, std::string> || std::is_same_v<T, fs::path>) {
    into = std::string(from.as_string());
  } else if constexpr (std::is_same_v<T, Time>) {
    into = Time(Duration(from.as_int64()));
  } else if constexpr (std::is_same_v<T, Ending>) {
    const auto* name = std::ranges::find(ending_names, std::string_view(from.as_string()));
    if (name != ending_names.end()) into = static_cast<Ending>(name - ending_names.begin());
  } else if constexpr (std::is_same_v<T, Variables>) {
    for (const auto& pair : from.as_object()) read(pair.value(), into[pair.key()]);
  } else if constexpr (std::is_same_v<T, std::shared_ptr<const Launch>>) {
    auto launch = std::make_shared<Launch>();
    read(from, *launch);
    into = launch;
  } else if constexpr (requires { *into; }) {
    read(from, into.emplace());
  } else if constexpr (requires { into.begin(); }) {
    for (const auto& item : from.as_array()) read(item, into.emplace_back());
  } else {
    fields(into, [&](auto name, auto& field) {
      if (const auto* value = from.as_object().if_contains(name)) read(*value, field);
    });
  }
}

}  // namespace

std::string encode(const Wanted& wanted) { return json::serialize(write(wanted)); }
std::string encode(const Assignment& assignment) { return json::serialize(write(assignment)); }
std::string encode(const Command& command) { return json::serialize(write(command)); }
std::string encode(const Record& record) { return json::serialize(write(record)); }

template <class Message>
Result<Message> decode(std::string_view text) try {
  // Paths, arguments and variables are bytes.
  json::parse_options options;
  options.allow_invalid_utf8 = true;
  Message message;
  read(json::parse(text, {}, options), message);
  return message;
} catch (const std::exception& error) {
  return fail(Fault::invalid, "A message is malformed: {}.", error.what());
}

template Result<Wanted> decode(std::string_view);
template Result<Assignment> decode(std::string_view);
template Result<Command> decode(std::string_view);
template Result<Record> decode(std::string_view);

}  // namespace tenure::backends
