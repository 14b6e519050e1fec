#include "backends/kubernetes/cluster_files.hpp"

#include <sys/socket.h>

#include "backends/kubernetes/pod_parts.hpp"
#include "base/rest.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr Duration time_to_start{60};
constexpr std::chrono::milliseconds between_tries{100};
constexpr std::int64_t piece_bytes = 512 << 10;

Result<> send_piece(int line, std::string_view bytes) {
  if (send_message(line, bytes)) return {};
  return fail(Fault::unavailable, "The pod that has the volume has gone.");
}

// The porter removes the draft if the line closes first.
class PorterDraft final : public Draft {
 public:
  explicit PorterDraft(Fd line) : line_(std::move(line)) {}

  Result<> append(std::string_view bytes) override {
    return bytes.empty() ? Result<>{} : send_piece(*line_, bytes);
  }

  Result<File> finish() override {
    TRY(send_piece(*line_, ""));
    return read_answer<File>(hear_porter(*line_));
  }

 private:
  Fd line_;
};

class ClusterFiles final : public ErrandFiles {
 public:
  ClusterFiles(const Settings& settings, Volumes& volumes, const Logs& logs,
               std::stop_token closing)
      : settings_(settings), volumes_(volumes), logs_(logs), closing_(std::move(closing)) {}

  [[nodiscard]] Result<Bytes> measure(const Disk& volume, std::stop_token stop) const override {
    // Its first use chooses its node, and this is no use.
    if (!volume.project.empty() && !volumes_.node_of(volume.name)) return Bytes{};
    return ErrandFiles::measure(volume, std::move(stop));
  }

  // The log is the server's, so it first goes where an errand looks for one.
  [[nodiscard]] Result<> archive(WorkloadId workload, const Tree& into,
                                 std::stop_token stop) const override {
    const Tree work = work_of(into.identity);
    const std::string copy = fmt::format("{}/log", workload.value);
    const std::shared_ptr<Draft> draft = TRY(write(work, copy, false));
    for (LogPiece piece{.size = 1}; piece.next < piece.size && !stop.stop_requested();) {
      piece = TRY(logs_.read(workload, piece.next, piece_bytes));
      TRY(draft->append(piece.bytes));
    }
    TRY(draft->finish());
    TRY(ErrandFiles::archive(workload, into, std::move(stop)));
    return remove(work, copy, false);
  }

  [[nodiscard]] Result<> destroy(const Tree& tree, std::stop_token stop) const override {
    const Disk disk = tree.volume.value_or(work_disk(settings_, tree.identity.group_number));
    if (volumes_.exists(disk)) TRY(ErrandFiles::destroy(tree, std::move(stop)));
    if (tree.volume) return volumes_.remove(disk);
    if (volumes_.exists(disk)) {
      std::ignore = remove(work_of(tree.identity), std::to_string(tree.workload.value), true);
    }
    return {};
  }

 private:
  [[nodiscard]] Tree work_of(const Identity& identity) const {
    return {.volume = work_disk(settings_, identity.group_number),
            .identity = {.group_number = identity.group_number}};
  }

  [[nodiscard]] Result<Fd> send(const FileErrand& errand, const std::stop_token& stop) const {
    std::vector<Disk> disks;
    if (errand.tree.volume) disks.push_back(*errand.tree.volume);
    if (!errand.tree.volume || errand.verb == FileVerb::archive) {
      disks.push_back(work_disk(settings_, errand.tree.identity.group_number));
    }
    const Time give_up = clock_now() + time_to_start;
    for (;;) {
      Result<Fd> line = volumes_.send(disks, errand);
      if (line || line.error().fault != Fault::unavailable || clock_now() >= give_up ||
          stop.stop_requested() || !rest(closing_, between_tries)) {
        return line;
      }
    }
  }

  [[nodiscard]] Result<std::string> run(const FileErrand& errand,
                                        std::stop_token stop) const override {
    const Fd line = TRY(send(errand, stop));
    const std::stop_callback hang_up(std::move(stop), [&] { shutdown(*line, SHUT_RDWR); });
    return hear_porter(*line);
  }

  [[nodiscard]] Result<Download> download(const FileErrand& errand) const override {
    auto line = std::make_shared<Fd>(TRY(send(errand, {})));
    TRY(hear_porter(**line));
    return [line]() -> Result<std::string> {
      Result<std::string> piece = receive_message(**line);
      return piece && !piece->empty() ? piece : hear_porter(**line);
    };
  }

  [[nodiscard]] Result<std::shared_ptr<Draft>> draft(const FileErrand& errand) const override {
    Fd line = TRY(send(errand, {}));
    TRY(hear_porter(*line));
    return std::make_shared<PorterDraft>(std::move(line));
  }

  const Settings& settings_;
  Volumes& volumes_;
  const Logs& logs_;
  std::stop_token closing_;
};

}  // namespace

std::unique_ptr<Files> make_cluster_files(const Settings& settings, Volumes& volumes,
                                          const Logs& logs, std::stop_token closing) {
  return std::make_unique<ClusterFiles>(settings, volumes, logs, std::move(closing));
}

}  // namespace tenure::backends::kubernetes
