#include "backends/local/records.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <sstream>

namespace tenure::backends {
namespace {

constexpr off_t room_bytes = 16 << 10;

fs::path record_file(AttemptId id) {
  return workload_folder(id.workload) / fmt::format("{}.json", id.number);
}

fs::path room_file(AttemptId id) { return record_file(id).replace_extension("room"); }

}  // namespace

std::string to_text(AttemptId id) { return fmt::format("{}.{}", id.workload.value, id.number); }

fs::path workload_folder(WorkloadId id) { return fmt::format("workloads/{}", id.value); }
fs::path log_file(WorkloadId id) { return workload_folder(id) / "log"; }
fs::path private_folder(WorkloadId id) { return workload_folder(id) / "files"; }
fs::path deadline_fifo(AttemptId id) { return "live/" + to_text(id); }
fs::path door_socket(AttemptId id) { return record_file(id).replace_extension("door"); }

std::vector<AttemptId> live_attempts() {
  std::vector<AttemptId> ids;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("live", ignored)) {
    std::istringstream name(entry.path().filename());
    AttemptId id;
    char dot = 0;
    if (name >> id.workload.value >> dot >> id.number) ids.push_back(id);
  }
  return ids;
}

std::optional<Record> load_record(AttemptId id) {
  const auto text = read_file(record_file(id));
  if (!text && text.error().fault == Fault::not_found) return std::nullopt;
  Record record = decode<Record>(text.value_or("")).value_or(Record{});
  record.report.id = id;
  return record;
}

Result<> store_record(const Record& record) {
  TRY(make_folder(workload_folder(record.report.id.workload), 0755));
  return replace_durably(record_file(record.report.id), encode(record));
}

Result<> hold_room_for_record(AttemptId id) {
  TRY(make_folder(workload_folder(id.workload), 0755));
  const Fd room = TRY(open_file(room_file(id), O_WRONLY | O_CREAT));
  errno = posix_fallocate(*room, 0, room_bytes);
  if (errno != 0) return cannot("write to the disk of work's folders");
  return {};
}

Result<> store_last_record(Record record) {
  const fs::path room = room_file(record.report.id);
  if (store_record(record)) {
    unlink(room.c_str());
    return {};
  }
  record.cgroups.clear();  // which are gone, and may be many
  std::string& reason = record.report.outcome.value().reason;
  reason += reason.empty() ? "" : " ";
  reason += "The disk of work's folders was full, so its log and files may lack their ends.";
  const std::string text = encode(record);
  const Fd file = TRY(open_file(room, O_WRONLY | O_CREAT));
  TRY(write_all(*file, text));
  TRY(check(ftruncate(*file, std::ssize(text)), "cut", room.native()));
  TRY(check(fsync(*file), "sync", room.native()));
  return check(rename(room.c_str(), record_file(record.report.id).c_str()), "rename",
               room.native());
}

}  // namespace tenure::backends
