#include "backends/kubernetes/kubernetes.hpp"

#include <sodium.h>

#include "backends/kubernetes/cluster_files.hpp"
#include "backends/kubernetes/cluster_reach.hpp"
#include "backends/kubernetes/housekeeper.hpp"
#include "backends/kubernetes/watch.hpp"
#include "backends/local/accounts.hpp"
#include "backends/local/data_folder.hpp"
#include "base/rest.hpp"

namespace tenure::backends::kubernetes {
namespace {

using namespace std::chrono_literals;

constexpr auto between_surveys = 200ms;
constexpr Duration between_versions = 1min;

class KubernetesBackend final : public Backend, public Cluster {
 public:
  KubernetesBackend(Settings settings, Credentials credentials, DataFolder data, std::string key,
                    Client::Log log)
      : settings_(std::move(settings)),
        data_(std::move(data)),
        log_(std::move(log)),
        client_(std::move(credentials), log_),
        doors_(client_, settings_.route.value_or(settings_.kubeconfig ? Route::api : Route::direct),
               std::move(key)) {
    remembers_ = census_.recall();
    runs_ = std::make_unique<Runs>(means_, [this] { wake(); });
    housekeeper_ = std::make_unique<Housekeeper>(means_, deployments_, porters_, *runs_, log_);
    reach_ = make_cluster_reach(*runs_, doors_, namespaces_);
    start_watches();
    surveyor_ = std::jthread([this](const std::stop_token& stop) { survey(stop); });
  }

  ~KubernetesBackend() override {
    closing_.request_stop();
    client_.stop();
    surveyor_ = {};
    for (const auto& watch : watches_) watch->stop();
    watches_.clear();
    housekeeper_.reset();
    std::unique_lock lock(runs_mutex_);
    const std::unique_ptr<Runs> runs = std::move(runs_);
    lock.unlock();
  }

  // A site that has no nodes would refuse all work, and lose what it has.
  Result<> await_nodes() const {
    while (!is_surveyed_) {
      for (const auto& watch : watches_) {
        const std::optional<Error> failure = watch->failure();
        if (!failure) continue;
        if (remembers_ && failure->fault == Fault::unavailable) return {};
        return fail(failure->fault, "Cannot read the cluster: {}", failure->message);
      }
      std::this_thread::sleep_for(10ms);
    }
    return {};
  }

  [[nodiscard]] std::shared_ptr<const Inventory> inventory() const override {
    return census_.inventory();
  }
  [[nodiscard]] Reach& reach() const override { return *reach_; }
  [[nodiscard]] const Files* files() const override { return files_.get(); }
  [[nodiscard]] Cluster* cluster() const override { return cluster_; }

  void on_change(std::function<void()> wake) override {
    const std::scoped_lock lock(wake_mutex_);
    wake_ = std::move(wake);
  }

  void reconcile(std::span<const Attempt> wanted) override {
    runs_->want(wanted);
    leads_ = true;
  }

  [[nodiscard]] Result<std::vector<Report>> reports() const override { return runs_->reports(); }

  [[nodiscard]] Result<LogPiece> read_log(WorkloadId workload, std::int64_t offset,
                                          std::int64_t most) const override {
    return logs_.read(workload, offset, most);
  }

  [[nodiscard]] Result<> discard_log(WorkloadId workload) const override {
    return logs_.discard(workload);
  }

  [[nodiscard]] ClusterStatus status() const override {
    return {census_.version(), client_.trouble()};
  }
  [[nodiscard]] std::string namespace_of(const std::string& project) const override {
    return namespaces_.name_of(project);
  }
  void arrange(Arrangement arrangement) override { housekeeper_->arrange(std::move(arrangement)); }
  [[nodiscard]] Result<> try_out(const Deployed& deployment) override {
    return deployments_.try_out(deployment);
  }
  [[nodiscard]] std::optional<std::string> trouble_of(std::int64_t deployment) const override {
    return deployments_.trouble_of(deployment);
  }
  [[nodiscard]] std::optional<std::vector<DeployedPod>> deployed_pods() const override {
    if (!is_surveyed_) return std::nullopt;
    std::vector<DeployedPod> pods = runs_->deployed_pods();
    for (DeployedPod& pod : pods) deployments_.date(pod);
    return pods;
  }
  [[nodiscard]] std::optional<std::string> node_of(const std::string& disk) const override {
    return volumes_.node_of(disk);
  }

 private:
  using Uid = const std::string&;

  void wake() {
    const std::scoped_lock lock(wake_mutex_);
    if (wake_) wake_();
  }

  void start_watches() {
    const auto watch = [&](const Kind& kind, const std::string& query, Watch::Listener listener) {
      watches_.push_back(std::make_unique<Watch>(client_, kind, query, std::move(listener)));
    };
    watch(kinds::node, "",
          {[&](Uid uid, const Json& node) { census_.note_node(uid, read_node(node, settings_)); },
           [&](Uid uid) { census_.note_node(uid, std::nullopt); }});
    watch(kinds::slice, "",
          {[&](Uid uid, const Json& one) { census_.note_slice(uid, read_slice(one, settings_)); },
           [&](Uid uid) { census_.note_slice(uid, std::nullopt); }});
    watch(kinds::device_claim, "",
          {[&](Uid uid, const Json& claim) { hear_claim(uid, read_claim(claim)); },
           [&](Uid uid) {
             census_.note_claim(uid, nullptr);
             runs_->forget(uid);
           }});
    watch(kinds::pod, "",
          {[&](Uid /*uid*/, const Json& pod) { hear_pod(read_pod(pod)); },
           [&](Uid uid) {
             census_.note_pod(uid, nullptr);
             census_.note_place(uid, "");
             porters_.forget(uid);
             if (runs_->forget(uid)) housekeeper_->wake();
           }});
    watch(kinds::event, "fieldSelector=involvedObject.kind%3DPod",
          {[&](Uid /*uid*/, const Json& event) { runs_->note_event(read_event(event)); },
           [](Uid /*uid*/) {}});
    watch(kinds::volume_claim, selecting(labels::site, settings_.namespace_),
          {[&](Uid uid, const Json& claim) { volumes_.note_claim(uid, claim); },
           [&](Uid uid) { volumes_.forget_claim(uid); }});
  }

  // Anyone can put a label on an object in a namespace of their own.
  [[nodiscard]] bool is_ours(const std::string& site, const std::string& space) const {
    return site == settings_.namespace_ && (space == site || space.starts_with(site + "-"));
  }

  void hear_claim(Uid uid, const DeviceClaim& claim) {
    is_ours(claim.site, claim.space) ? runs_->note_claim(uid, claim)
                                     : census_.note_claim(uid, &claim);
  }

  void hear_pod(const Pod& pod) {
    census_.note_place(pod.uid, pod.is_over ? "" : pod.node);
    if (!is_ours(pod.site, pod.space) || (!pod.is_porter && !pod.attempt && !pod.deployed)) {
      return census_.note_pod(pod.uid, &pod);
    }
    pod.is_porter ? porters_.note(pod) : runs_->note_pod(pod);
  }

  void survey(const std::stop_token& stop) {
    Time version_due{};
    bool is_unsaved = true;
    while (rest(stop, is_surveyed_ ? between_surveys : 10ms)) {
      if (!std::ranges::all_of(watches_, &Watch::has_listed)) continue;
      // It also finds out that the API server is back, when nothing else is being asked of it.
      if (clock_now() >= version_due || client_.trouble()) {
        const Result<Json> version = client_.get("/version");
        if (version) census_.note_version(text_at(*version, "/gitVersion"));
        version_due = clock_now() + between_versions;
      }
      // A standby counts as its leader did, since work knows its cards by that.
      if (!leads_) census_.recall();
      const bool has_changed = census_.update([&] { return runs_->busy_cards(); });
      is_unsaved |= has_changed;
      if (is_unsaved && leads_) is_unsaved = !census_.save();
      is_surveyed_ = true;
      runs_->have_heard_all();
      housekeeper_->have_heard_all();
      if (has_changed) wake();
      if (!leads_) rest(stop, 1s);
    }
  }

  void log_ended(AttemptId id) {
    const std::scoped_lock lock(runs_mutex_);
    if (runs_) runs_->look_at(id);
  }

  const Settings settings_;
  const DataFolder data_;
  const fs::path work_ = way_into(data_) / "work";
  const Client::Log log_;
  Cluster* const cluster_ = this;
  std::stop_source closing_;
  std::mutex wake_mutex_;
  std::function<void()> wake_;
  std::mutex runs_mutex_;
  std::unique_ptr<Runs> runs_;

  Client client_;
  const Doors doors_;
  Census census_{settings_, work_ / "cluster/nodes.json"};
  Namespaces namespaces_{client_, settings_};
  Porters porters_{client_, settings_, doors_, namespaces_};
  Volumes volumes_{client_, settings_, namespaces_, porters_};
  Deployments deployments_{client_, settings_, namespaces_, volumes_,
                           work_ / "cluster/deployed.json"};
  Logs logs_{client_, work_, [this](AttemptId id) { log_ended(id); }};
  const Means means_{settings_, client_, census_, doors_, namespaces_, volumes_, logs_};
  const std::unique_ptr<Files> files_ =
      make_cluster_files(settings_, volumes_, logs_, closing_.get_token());
  std::unique_ptr<Housekeeper> housekeeper_;
  std::unique_ptr<Reach> reach_;

  bool remembers_ = false;
  std::atomic<bool> is_surveyed_ = false;
  std::atomic<bool> leads_ = false;
  std::vector<std::unique_ptr<Watch>> watches_;
  std::jthread surveyor_;
};

// From which the tokens of pods' doors follow.
Result<std::string> door_key(const fs::path& file) {
  if (Result<std::string> key = read_file(file);
      key && key->size() == crypto_generichash_KEYBYTES) {
    return key;
  }
  std::string key(crypto_generichash_KEYBYTES, '\0');
  randombytes_buf(key.data(), key.size());
  // A standby may be starting too, and only the first link is made.
  const fs::path draft = file.native() + "." + digest_of(key);
  TRY(replace_durably(draft, key));
  link(draft.c_str(), file.c_str());
  unlink(draft.c_str());
  return read_file(file);
}

}  // namespace
}  // namespace tenure::backends::kubernetes

namespace tenure::backends {

Result<std::string> probe_kubernetes(const std::string& settings_file) {
  using namespace kubernetes;
  const Client client(TRY(credentials_for(TRY(read_settings(settings_file)))),
                      [](std::string_view /*line*/) {});
  const Json version = TRY(client.get("/version"));
  for (const std::string list : {"nodes", "pods"}) TRY(client.get("/api/v1/" + list + "?limit=1"));
  return text_at(version, "/gitVersion");
}

Result<LocalHost> start_kubernetes(const std::string& settings_file, const LocalOptions& options,
                                   std::function<void(std::string_view)> log) {
  using namespace kubernetes;
  if (sodium_init() < 0) return fail(Fault::internal, "Cannot start libsodium.");
  Settings settings = TRY(read_settings(settings_file));
  Credentials credentials = TRY(credentials_for(settings));
  DataFolder data = TRY(claim_data_folder(options.data, options.first_uid, options.may_stand_by));
  const fs::path own = data.path / "work/cluster";
  TRY(make_folder(own, 0700));
  if (geteuid() == 0) {
    TRY(check(lchown(own.c_str(), options.first_uid, options.first_uid), "hand over",
              own.native()));
  }
  TRY(become({.uid = options.first_uid, .gid = options.first_uid}));

  LocalHost host{.data = way_into(data), .known_as = data.path};
  host.try_to_lock = [work = *data.work] { return try_to_lock(work); };
  std::string key = TRY(door_key(host.data / "work/cluster/door.key"));
  auto backend = std::make_unique<KubernetesBackend>(
      std::move(settings), std::move(credentials), std::move(data), std::move(key), std::move(log));
  TRY(backend->await_nodes());
  host.backend = std::move(backend);
  return host;
}

}  // namespace tenure::backends
