#include "backends/kubernetes/logs.hpp"

#include <fcntl.h>

#include "backends/local/local.hpp"
#include "backends/local/records.hpp"
#include "http/url.hpp"

namespace tenure::backends::kubernetes {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds between_streams{1};
constexpr std::chrono::seconds between_failures{5};
// A log whose node does not answer must not keep its attempt's cards.
constexpr std::chrono::seconds time_to_complete{10};
constexpr std::size_t longest_line = 1 << 20;
constexpr std::size_t whole_seconds = std::string_view("2027-03-27T18:00:00").size();

}  // namespace

// The kubelet begins each line with its time, in nanoseconds and of a fixed width.
struct Logs::Stream {
  std::optional<int> label;
  fs::path cursor_file;
  std::string cursor;  // the time of the last line that is in the log
  std::string unread;
  bool in_mid_line = false;
  bool is_behind = false;  // what comes is in the log already
  std::stop_source stop;
  bool is_open = false;
  bool is_complete = false;
  Clock::time_point opens_at{};
  std::optional<Clock::time_point> give_up_at;
};

Logs::Logs(const Client& client, fs::path work, std::function<void(AttemptId)> ended)
    : client_(client), work_(std::move(work)), ended_(std::move(ended)) {}

Logs::Progress Logs::follow(AttemptId id, const Pod& pod, std::optional<int> label) {
  const std::scoped_lock lock(mutex_);
  const auto has_log = [&](const Container& one) {
    return one.has_run && (!one.is_init || pod.deployed);
  };
  const bool are_several = pod.deployed && pod.containers.size() > 1;
  Progress progress = pod.has_ended() ? Progress::complete : Progress::following;
  for (int index = 0; index < std::ssize(pod.containers); ++index) {
    const Container& container = pod.containers[index];
    Log* log = has_log(container) ? log_of(id) : nullptr;
    if (log == nullptr) continue;
    const std::string name = fmt::format("{}.{}.{}", id.number, pod.rank, container.name);
    std::shared_ptr<Stream>& stream = log->streams[name];
    if (!stream) {
      stream = std::make_shared<Stream>(are_several ? index : label, folder_of(id.workload) / name);
      stream->cursor = read_file(stream->cursor_file).value_or("");
    }
    if (advance(id, pod, container, stream) == Progress::call_again)
      progress = Progress::call_again;
  }
  return progress;
}

Logs::Progress Logs::advance(AttemptId id, const Pod& pod, const Container& container,
                             const std::shared_ptr<Stream>& stream) {
  const Clock::time_point now = Clock::now();
  const bool is_last =
      pod.has_ended() || (container.is_init && container.exit && container.exit->code == 0);
  if (is_last && (!stream->give_up_at || client_.trouble())) {
    if (!stream->give_up_at) stream->opens_at = now;
    stream->give_up_at = now + time_to_complete;
  }
  if (stream->is_complete || (is_last && now >= stream->give_up_at)) return Progress::complete;
  if (stream->is_open) return is_last ? Progress::call_again : Progress::following;
  if (pod.is_gone) return Progress::complete;
  if (now < stream->opens_at) return Progress::call_again;

  std::string path =
      fmt::format("{}/log?container={}&timestamps=true&follow=true", pod.path(), container.name);
  if (const Result<Time> since = parse_time(stream->cursor)) {
    path += "&sinceTime=" + http::escape(tenure::to_text(*since));
  }
  http::Fetching how = client_.fetching();
  how.stop = stream->stop.get_token();
  how.sink = [this, id, stream](std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    take(id, *stream, bytes, false);
  };
  stream->is_open = stream->is_behind = true;
  stream->unread.clear();
  stream->in_mid_line = false;
  streams_.open(client_.request("GET", path), std::move(how),
                [this, id, stream, is_last](const Result<http::Response>& reply) {
                  std::unique_lock lock(mutex_);
                  const bool went_well = reply && reply->status == 200;
                  if (went_well) take(id, *stream, "", true);
                  stream->is_open = false;
                  stream->is_complete =
                      is_last && reply && reply->status != 503 && reply->status != 429;
                  if (is_last || !stream->give_up_at) {
                    stream->opens_at =
                        Clock::now() + (went_well || is_last ? between_streams : between_failures);
                  }
                  lock.unlock();
                  ended_(id);
                });
  return is_last ? Progress::call_again : Progress::following;
}

void Logs::take(AttemptId id, Stream& stream, std::string_view bytes, bool is_last) {
  const auto log = logs_.find(id);
  if (log == logs_.end()) return;
  stream.unread += bytes;
  const std::string cursor_before = stream.cursor;
  std::string text;
  std::string_view rest = stream.unread;
  while (rest.contains('\n') || rest.size() > longest_line || (is_last && !rest.empty())) {
    std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::string_view time = line.substr(0, line.find(' '));
    const bool has_time =
        time.size() > whole_seconds && time.size() < line.size() && time[10] == 'T';
    if (!std::exchange(stream.in_mid_line, !line.ends_with('\n'))) {
      // Any other line is the kubelet's own, and says that it has no such log.
      if (!has_time) continue;
      stream.is_behind &= time <= stream.cursor;
      if (!stream.is_behind) stream.cursor = time;
      line.remove_prefix(time.size() + 1);
    }
    if (!stream.is_behind) text += line;
  }
  stream.unread.erase(0, stream.unread.size() - rest.size());
  log->second.writer.write(text, stream.label);
  if (stream.cursor == cursor_before) return;
  if (const auto file = open_file(stream.cursor_file, O_WRONLY | O_CREAT)) {
    std::ignore = write_all(**file, stream.cursor);
  }
}

void Logs::finish(AttemptId id, std::string_view sentence) {
  std::unique_lock lock(mutex_);
  if (!sentence.empty()) log_of(id);
  auto log = logs_.extract(id);
  lock.unlock();
  if (!log) return;
  for (const auto& [name, stream] : log.mapped().streams) stream->stop.request_stop();
  LogWriter& writer = log.mapped().writer;
  writer.write_tail();
  if (!sentence.empty()) writer.note(sentence);
  writer.sync();
}

Result<LogPiece> Logs::read(WorkloadId workload, std::int64_t offset, std::int64_t most) const {
  std::error_code ignored;
  // The site may have run on one machine before.
  const bool is_ours = fs::exists(folder_of(workload), ignored);
  return read_log_piece(AT_FDCWD, (is_ours ? work_ / "cluster" : work_) / log_file(workload),
                        offset, most);
}

Result<> Logs::discard(WorkloadId workload) const {
  std::error_code fault;
  fs::remove(work_ / "cluster" / log_file(workload), fault);
  return fault ? fail(Fault::unavailable, "cannot delete a log: {}", fault.message()) : Result<>{};
}

fs::path Logs::folder_of(WorkloadId workload) const {
  return work_ / "cluster" / workload_folder(workload);
}

// Null if the file cannot be opened: a full disk loses output, and never stops the work.
Logs::Log* Logs::log_of(AttemptId id) {
  if (!logs_.contains(id)) {
    std::error_code ignored;
    fs::create_directories(folder_of(id.workload), ignored);
    auto writer = LogWriter::open(work_ / "cluster" / log_file(id.workload), usual_log_limit);
    if (!writer) return nullptr;
    logs_.emplace(id, Log{*std::move(writer)});
  }
  return &logs_.at(id);
}

}  // namespace tenure::backends::kubernetes
