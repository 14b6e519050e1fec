#pragma once

#include <mutex>

#include "backends/kubernetes/client.hpp"
#include "backends/kubernetes/pods.hpp"
#include "backends/local/log.hpp"
#include "http/streams.hpp"

namespace tenure::backends::kubernetes {

// Copies what containers write into the data folder as they write it, since the kubelet forgets it
// with the pod. Any thread may use it.
class Logs {
 public:
  // `work` is the data folder's. `ended` is called, on another thread, when a stream has.
  Logs(const Client& client, fs::path work, std::function<void(AttemptId)> ended);

  enum class Progress : std::uint8_t { following, call_again, complete };

  // Follows each of the pod's containers that has run, from where the last stream stopped, also if
  // that was an earlier server's. With a `label`, each line begins with it.
  Progress follow(AttemptId id, const Pod& pod, std::optional<int> label);

  // Ends the attempt's log, with a last sentence if there is one.
  void finish(AttemptId id, std::string_view sentence);

  [[nodiscard]] Result<LogPiece> read(WorkloadId workload, std::int64_t offset,
                                      std::int64_t most) const;
  [[nodiscard]] Result<> discard(WorkloadId workload) const;

 private:
  struct Stream;
  struct Log {
    LogWriter writer;
    std::map<std::string, std::shared_ptr<Stream>> streams;  // by pod and container
  };

  [[nodiscard]] fs::path folder_of(WorkloadId workload) const;
  Log* log_of(AttemptId id);
  Progress advance(AttemptId id, const Pod& pod, const Container& container,
                   const std::shared_ptr<Stream>& stream);
  void take(AttemptId id, Stream& stream, std::string_view bytes, bool is_last);

  const Client& client_;
  const fs::path work_;
  const std::function<void(AttemptId)> ended_;
  std::mutex mutex_;
  std::map<AttemptId, Log> logs_;
  http::Streams streams_;  // last, so that it stops first
};

}  // namespace tenure::backends::kubernetes
