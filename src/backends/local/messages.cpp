#include "backends/local/messages.hpp"

#include <boost/json/value.hpp>

#include "backends/local/errands.hpp"
#include "base/json.hpp"

namespace tenure::codec {

const Codec& make(For<std::filesystem::path> /*type*/) {
  using Path = std::filesystem::path;
  static const struct : Codec {
    void encode(const void* from, Sink& sink) const override {
      sink.string(static_cast<const Path*>(from)->native());
    }
    Result<> decode(const Value& from, void* into, const Place& place) const override {
      std::string text;
      TRY(of<std::string>().decode(from, &text, place));
      *static_cast<Path*>(into) = text;
      return {};
    }
    Value schema(Schemas& schemas) const override { return of<std::string>().schema(schemas); }
  } codec;
  return codec;
}

}  // namespace tenure::codec

namespace tenure::backends {

BOOST_DESCRIBE_ENUM(Ending, exited, signalled, killed, out_of_memory, failed_to_start, withdrawn,
                    lost)
BOOST_DESCRIBE_STRUCT(AttemptId, (), (workload, number))
BOOST_DESCRIBE_STRUCT(Identity, (), (account, group_number))
BOOST_DESCRIBE_STRUCT(Worker, (), (node, cards, gpus, cpus, memory, gpu_memory))
BOOST_DESCRIBE_STRUCT(Mount, (), (disk, path, writable))
BOOST_DESCRIBE_STRUCT(Launch, (),
                      (command, environment, folder, identity, workers, first_worker_only, attended,
                       mounts, secret_files, host_folders, programs, notes, refusal, scratch))
BOOST_DESCRIBE_STRUCT(Outcome, (), (ending, exit_code, signal, noticed, at, reason))
BOOST_DESCRIBE_STRUCT(Report, (), (id, started, outcome, share_limit))
BOOST_DESCRIBE_STRUCT(Device, (), (cuda_name, files, mig_index, has_mps_limits))
BOOST_DESCRIBE_STRUCT(Hierarchy, (), (folder, unified, controllers))
BOOST_DESCRIBE_STRUCT(Host, (),
                      (data, first_uid, log_limit, device_folder, devices, mps_program, hierarchies,
                       cgroup_prefix, own_networks))
BOOST_DESCRIBE_STRUCT(Wish, (), (id, launch, kill_at))
BOOST_DESCRIBE_STRUCT(Assignment, (), (id, launch, host))
BOOST_DESCRIBE_STRUCT(Command, (), (words, environment, attended, idle))
BOOST_DESCRIBE_STRUCT(Record, (), (report, cgroups))
BOOST_DESCRIBE_STRUCT(Tree, (), (volume, workload, top, identity))
BOOST_DESCRIBE_ENUM(FileVerb, list, read, write, make_folder, rename, remove, measure, archive,
                    destroy, discard_log)
BOOST_DESCRIBE_STRUCT(FileErrand, (), (verb, tree, path, other, most, executable, recursive))
BOOST_DESCRIBE_STRUCT(Account, (), (name, uid, gid, groups))
BOOST_DESCRIBE_STRUCT(Errand, (), (file, account, other))

std::string encode(const Errand& errand) { return to_json_text(errand); }
std::string encode(const Wanted& wanted) { return to_json_text(wanted); }
std::string encode(const Assignment& assignment) { return to_json_text(assignment); }
std::string encode(const Command& command) { return to_json_text(command); }
std::string encode(const Record& record) { return to_json_text(record); }

template <class Message>
Result<Message> decode(std::string_view text) {
  return from_json_text<Message>(text, as_stored);
}

template Result<Errand> decode(std::string_view);
template Result<Wanted> decode(std::string_view);
template Result<Assignment> decode(std::string_view);
template Result<Command> decode(std::string_view);
template Result<Record> decode(std::string_view);

}  // namespace tenure::backends
