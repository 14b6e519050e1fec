#include "backends/kubernetes/configs/deployments.hpp"

#include "backends/kubernetes/configs/dress.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr Duration between_checks{30};

// The spec of these cannot be changed, so a new version takes the old one's place.
bool is_replaced(const Kind& kind) {
  return kind.name == kinds::pod.name || kind.name == kinds::job.name;
}

// The API server names a field by its path, as in `spec.containers[0].name: Invalid value`.
int line_for(const Item& item, std::string_view message) {
  std::size_t start = std::string_view::npos;
  for (const char* top : {"spec.", "metadata.", "data.", "data[", "stringData"}) {
    start = std::min(start, message.find(top));
  }
  const std::string_view path = start == std::string_view::npos ? "" : message.substr(start);
  return item.lines.line_of(path.substr(0, path.find_first_of(":\" ")));
}

}  // namespace

Deployments::Deployments(const Client& client, const Settings& settings, Namespaces& namespaces,
                         Volumes& volumes, fs::path ledger)
    : client_(client),
      settings_(settings),
      namespaces_(namespaces),
      volumes_(volumes),
      file_(std::move(ledger)) {}

Result<> Deployments::try_out(const Deployed& deployment) {
  for (const Item& item : TRY(items_of(deployment))) {
    // Creating says more about a field of the wrong type than applying does.
    Result<> verdict = client_.ensure(item.kind, item.object, true);
    if (verdict && !is_replaced(item.kind)) verdict = client_.apply(item.kind, item.object, true);
    if (verdict) continue;
    const auto& [fault, message] = verdict.error();
    if (fault == Fault::unavailable) return verdict;
    return SourceLines::fail(line_for(item, message), "",
                             fmt::format("Kubernetes refuses {}: {}", item.title(), message));
  }
  return {};
}

std::optional<std::string> Deployments::trouble_of(std::int64_t deployment) const {
  const std::scoped_lock lock(mutex_);
  const auto found = troubles_.find(deployment);
  return found != troubles_.end() ? std::optional(found->second) : std::nullopt;
}

void Deployments::date(DeployedPod& pod) const {
  const std::scoped_lock lock(mutex_);
  const auto found = revisions_.find(pod.deployment);
  if (found == revisions_.end()) return;
  pod.revision = found->second.name;
  pod.is_outdated = !found->second.patterns.contains(pod.pattern);
}

void Deployments::note_revision(const Deployed& deployment, const std::vector<Item>& items) {
  Revision revision{deployment.revision};
  for (const Item& item : items) {
    if (const std::optional<std::string> pointer = item.pod_pointer()) {
      revision.patterns.insert(annotation_of(at(item.object, *pointer), labels::pattern));
    }
  }
  const std::scoped_lock lock(mutex_);
  revisions_[deployment.id] = std::move(revision);
}

bool Deployments::keep(const std::vector<Deployed>& deployments) {
  // Not at the start, when another server may still have been writing it.
  if (!std::exchange(has_read_file_, true)) {
    ledger_ = from_json_text<decltype(ledger_)>(read_file(file_).value_or(""), as_stored)
                  .value_or(decltype(ledger_){});
  }
  std::map<std::int64_t, std::string> troubles;
  std::set<std::string> kept;
  for (const Deployed& deployment : deployments) {
    const Result<> outcome = keep_one(deployment, kept);
    if (!outcome) troubles[deployment.id] = outcome.error().message;
  }
  bool is_settled = troubles.empty();
  const auto is_deleted = [&](const auto& entry) {
    if (kept.contains(entry.first) || troubles.contains(entry.second.deployment)) return false;
    const bool removed = client_.remove(entry.first).has_value();
    is_settled &= removed;
    checked_.erase(entry.first);
    return removed;
  };
  if (std::erase_if(ledger_, is_deleted) != 0) std::ignore = save();
  const std::scoped_lock lock(mutex_);
  troubles_ = std::move(troubles);
  std::erase_if(revisions_, [&](const auto& entry) {
    return std::ranges::count(deployments, entry.first, &Deployed::id) == 0;
  });
  return is_settled;
}

Result<std::vector<Item>> Deployments::items_of(const Deployed& deployment) {
  const std::string space = TRY(namespaces_.ensure(deployment.tenant));
  return dressed(deployment, settings_, space, namespaces_.pull_secrets(space));
}

Result<> Deployments::keep_one(const Deployed& deployment, std::set<std::string>& kept) {
  const std::string space = namespaces_.name_of(deployment.tenant.project);
  const std::vector<Item> items = TRY(items_of(deployment));
  note_revision(deployment, items);
  for (const auto& [name, disk] : deployment.volumes) {
    if (!disk.project.empty()) continue;  // it is made on the node of the first pod to be let in
    const Result<> provided = volumes_.provide(disk, space, "");
    if (!provided) return fail(Fault::unavailable, "volume {}: {}", name, provided.error().message);
  }
  for (const Item& item : items) {
    const std::string& path = *kept.insert(item.kind.path(space, item.name)).first;
    const Result<> outcome = keep_item(item, path, deployment.id);
    if (outcome) continue;
    if (outcome.error().fault == Fault::not_found) namespaces_.doubt(deployment.tenant.project);
    return fail(outcome.error().fault, "{}: {}", item.title(), outcome.error().message);
  }
  return {};
}

Result<> Deployments::keep_item(const Item& item, const std::string& path,
                                std::int64_t deployment) {
  const std::string digest = digest_of(write_json(item.object));
  const auto old = ledger_.find(path);
  if (old == ledger_.end() || old->second.digest != digest) {
    if (old != ledger_.end() && is_replaced(item.kind)) TRY(client_.remove(path));
    checked_.erase(path);
    ledger_[path] = {deployment, digest};
    TRY(save());
  }
  // Nothing but this brings back a Pod that has been evicted.
  const bool is_pod = item.kind.name == kinds::pod.name;
  if (!is_pod && clock_now() - checked_[path] < between_checks) return {};
  TRY(is_replaced(item.kind) ? client_.ensure(item.kind, item.object)
                             : client_.apply(item.kind, item.object));
  checked_[path] = clock_now();
  return {};
}

Result<> Deployments::save() const { return replace_durably(file_, to_json_text(ledger_)); }

}  // namespace tenure::backends::kubernetes
