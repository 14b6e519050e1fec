#include "backends/kubernetes/namespaces.hpp"

#include <set>

#include "backends/local/system.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::size_t longest_name = 63;
constexpr Duration stays_fresh = std::chrono::minutes{5};
// The list of projects may be a moment older than a new project's namespace.
constexpr Duration too_young_to_go{5};

std::string copy_of(const std::string& secret) {
  return fmt::format("{}pull-{}", own_prefix, secret);
}

}  // namespace

std::string Namespaces::name_of(const std::string& project) const {
  const std::string& site = settings_.namespace_;
  return site + "-" + dns_label(project, longest_name - site.size() - 1);
}

Result<std::string> Namespaces::ensure(const Tenant& tenant) {
  std::string space = name_of(tenant.project);
  if (is_fresh(tenant)) return space;
  const std::scoped_lock changing(changing_);
  if (is_fresh(tenant)) return space;
  Object object = new_object(kinds::space, settings_.namespace_, "", space,
                             {{labels::group, std::to_string(tenant.group_number)}});
  object_in(object, "metadata")["annotations"] = Object{{"tenure/project", tenant.project}};
  TRY(client_.apply(kinds::space, object));
  TRY(apply_policy(tenant));
  TRY(copy_pull_secrets(space));
  const std::scoped_lock lock(mutex_);
  made_[tenant.project] = {tenant.group_number, clock_now()};
  return space;
}

void Namespaces::doubt(const std::string& project) {
  const std::scoped_lock lock(mutex_);
  if (made_.contains(project)) made_[project].at = {};
}

Result<> Namespaces::permit(const std::vector<Passage>& passages) {
  const std::scoped_lock changing(changing_);
  const std::vector<Passage> before = std::exchange(passages_, passages);
  std::unique_lock lock(mutex_);
  const std::map<std::string, Made> made = made_;
  lock.unlock();
  Result<> outcome;
  for (const auto& [project, how] : made) {
    const auto under = [&](const auto& these) {
      return network_policy("", "", how.group_number, these);
    };
    if (under(before) == under(passages)) continue;
    if (outcome) outcome = apply_policy({project, how.group_number});
    if (!outcome) doubt(project);
  }
  return outcome;
}

Result<> Namespaces::prune(const std::vector<Tenant>& tenants,
                           const std::function<bool(const std::string&)>& in_use) {
  std::set<std::string> wanted{settings_.namespace_};
  for (const Tenant& tenant : tenants) wanted.insert(name_of(tenant.project));
  std::map<std::string, std::string> unwanted;  // with their projects
  const std::string path =
      kinds::space.path() + "?" + selecting(labels::site, settings_.namespace_);
  TRY(client_.list(path, [&](const Json& object) {
    const std::string space = text_at(object, "/metadata/name");
    if (wanted.contains(space) || time_at(object, "/metadata/deletionTimestamp") ||
        time_at(object, "/metadata/creationTimestamp") > clock_now() - too_young_to_go) {
      return;
    }
    unwanted[space] = annotation_of(object, "tenure/project");
  }));
  for (const auto& [space, project] : unwanted) {
    if (in_use(space)) continue;
    TRY(client_.remove(kinds::space.path("", space)));
    const std::scoped_lock lock(mutex_);
    made_.erase(project);
  }
  return {};
}

Array Namespaces::pull_secrets(const std::string& space) const {
  Array names;
  for (const std::string& name : settings_.pull_secrets) {
    names.push_back(Object{{"name", space == settings_.namespace_ ? name : copy_of(name)}});
  }
  return names;
}

bool Namespaces::is_fresh(const Tenant& tenant) const {
  const std::scoped_lock lock(mutex_);
  const auto found = made_.find(tenant.project);
  return found != made_.end() && found->second.group_number == tenant.group_number &&
         clock_now() - found->second.at < stays_fresh;
}

Result<> Namespaces::copy_pull_secrets(const std::string& space) const {
  const std::string& site = settings_.namespace_;
  for (const std::string& name : settings_.pull_secrets) {
    const Json original = TRY(client_.get(kinds::secret.path(site, name)));
    Object copy = new_object(kinds::secret, site, space, copy_of(name));
    copy["type"] = at(original, "/type");
    copy["data"] = at(original, "/data");
    TRY(client_.apply(kinds::secret, copy));
  }
  return {};
}

Result<> Namespaces::apply_policy(const Tenant& tenant) const {
  return client_.apply(kinds::network_policy,
                       network_policy(settings_.namespace_, name_of(tenant.project),
                                      tenant.group_number, passages_));
}

}  // namespace tenure::backends::kubernetes
