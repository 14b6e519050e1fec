#include "backends/kubernetes/census.hpp"

namespace tenure::backends {
BOOST_DESCRIBE_STRUCT(Card, (), (model, memory, uuid, size, device_class, divisible, withheld))
}

namespace tenure::backends::kubernetes {

BOOST_DESCRIBE_STRUCT(Device, (Card), (key, selector, share_capacity, memory_capacity))
BOOST_DESCRIBE_STRUCT(Host, (), (pool, cpus, memory, devices, down, unschedulable))

namespace {

constexpr const char* fault_of_1_34 =
    "Once the first card of a node is full, the scheduler of Kubernetes 1.34 gives out none of "
    "that node's other shared cards, and their pods never start. Upgrade the cluster to 1.35 or "
    "later.";

}  // namespace

Census::Census(const Settings& settings, fs::path file)
    : settings_(settings), file_(std::move(file)) {}

template <class Fact>
void Census::note(std::map<std::string, Fact>& facts, const std::string& uid,
                  std::optional<Fact> fact) {
  const std::scoped_lock lock(mutex_);
  const auto old = facts.find(uid);
  if (!fact) {
    is_stale_ |= facts.erase(uid) != 0;
  } else if (old == facts.end() || old->second != *fact) {
    facts.insert_or_assign(uid, *std::move(fact));
    is_stale_ = true;
  }
}

void Census::note_node(const std::string& uid, std::optional<Node> node) {
  if (node) {
    const std::scoped_lock lock(mutex_);
    places_[node->name].most = node->most_pods;
  }
  note(nodes_, uid, node && node->is_control_plane ? std::nullopt : std::move(node));
}

void Census::note_slice(const std::string& uid, std::optional<Slice> slice) {
  note(slices_, uid, std::move(slice));
}

void Census::note_pod(const std::string& uid, const Pod* pod) {
  const bool counts = pod != nullptr && !pod->node.empty() && !pod->is_over && pod->demand.any();
  note(pods_, uid, counts ? std::optional(Tenancy{pod->node, pod->demand}) : std::nullopt);
}

void Census::note_claim(const std::string& uid, const DeviceClaim* claim) {
  const bool counts = claim != nullptr && !claim->devices.empty();
  note(claims_, uid, counts ? std::optional(claim->devices) : std::nullopt);
}

// Pods come and go all the time, so only a node's filling up or opening again counts as a change.
void Census::note_place(const std::string& uid, const std::string& node) {
  const std::scoped_lock lock(mutex_);
  const auto count = [&](const std::string& name, int change) {
    Places& places = places_[name];
    const bool was_full = places.are_all_taken();
    places.taken += change;
    is_stale_ |= was_full != places.are_all_taken();
  };
  if (!node.empty()) {
    if (placed_.emplace(uid, node).second) count(node, 1);
  } else if (const auto gone = placed_.extract(uid)) {
    count(gone.mapped(), -1);
  }
}

void Census::note_version(const std::string& version) {
  const std::scoped_lock lock(mutex_);
  is_stale_ |= std::exchange(version_, version) != version;
}

bool Census::update(const std::function<BusyCards()>& busy) {
  std::unique_lock lock(mutex_);
  // A node that is not ready is lost by the passing of time alone.
  const auto is_failing = [&](const auto& entry) {
    const auto host = hosts_.find(entry.second.name);
    return entry.second.unready_since && (host == hosts_.end() || !host->second.down);
  };
  if (!std::exchange(is_stale_, false) && std::ranges::none_of(nodes_, is_failing)) return false;
  lock.unlock();
  BusyCards cards = busy();
  lock.lock();
  hosts_ = surveyed(std::move(cards));
  return publish();
}

std::map<std::string, Host> Census::surveyed(BusyCards busy) const {
  std::set<std::string> claimed;
  for (const auto& [uid, keys] : claims_) claimed.insert(keys.begin(), keys.end());
  std::map<std::string, Evidence> evidence;
  for (const auto& [uid, node] : nodes_) {
    evidence[node.name] = {.node = node,
                           .claimed = &claimed,
                           .busy = std::move(busy[node.name]),
                           .is_full = places_.at(node.name).are_all_taken()};
  }
  for (const auto& [uid, slice] : slices_) {
    if (evidence.contains(slice.node)) evidence[slice.node].slices.push_back(&slice);
  }
  for (const auto& [uid, pod] : pods_) {
    if (evidence.contains(pod.node)) evidence[pod.node].taken += pod.demand;
  }
  std::map<std::string, Host> hosts;
  const std::vector<Device> no_devices;
  for (const auto& [name, known] : evidence) {
    const auto old = hosts_.find(name);
    hosts[name] = survey(known, old != hosts_.end() ? old->second.devices : no_devices,
                         clock_now() - settings_.patience.node);
  }
  return hosts;
}

bool Census::publish() {
  Inventory made{.is_cluster = true};
  bool any_shared = false;
  for (const auto& [name, host] : hosts_) {
    made.machines.push_back({.name = name,
                             .cpus = host.cpus,
                             .memory = host.memory,
                             .cards = {host.devices.begin(), host.devices.end()},
                             .pool = host.pool,
                             .down = host.down,
                             .unschedulable = host.unschedulable});
    any_shared |= std::ranges::any_of(host.devices, &Device::divisible);
  }
  if (any_shared && version_.starts_with("v1.34.")) {
    made.unenforced.push_back({"placement", fault_of_1_34});
  }
  if (made == *inventory_) return false;
  inventory_ = std::make_shared<Inventory>(std::move(made));
  return true;
}

bool Census::recall() {
  auto hosts =
      from_json_text<std::map<std::string, Host>>(read_file(file_).value_or(""), as_stored);
  if (!hosts) return false;
  const std::scoped_lock lock(mutex_);
  hosts_ = *std::move(hosts);
  is_stale_ = true;
  if (version_.empty()) publish();
  return true;
}

Result<> Census::save() const {
  std::unique_lock lock(mutex_);
  const std::string text = to_json_text(hosts_);
  lock.unlock();
  return replace_durably(file_, text);
}

std::shared_ptr<const Inventory> Census::inventory() const {
  const std::scoped_lock lock(mutex_);
  return inventory_;
}

std::string Census::version() const {
  const std::scoped_lock lock(mutex_);
  return version_;
}

std::optional<Host> Census::host(const std::string& node) const {
  const std::scoped_lock lock(mutex_);
  const auto found = hosts_.find(node);
  return found != hosts_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace tenure::backends::kubernetes
