#include "backends/kubernetes/volumes.hpp"

#include "backends/kubernetes/pod_parts.hpp"
#include "backends/local/packets.hpp"
#include "base/quantity.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr Duration time_to_prepare{20};

bool is_on_one_node(const Disk& disk) { return !disk.project.empty(); }

Array access_to(const Disk& disk) {
  return Array{is_on_one_node(disk) ? "ReadWriteOnce" : "ReadWriteMany"};
}

Object storage(Bytes size) { return {{"storage", to_text(size)}}; }

}  // namespace

void Volumes::note_claim(const std::string& uid, const Json& object) {
  const bool is_bound = text_at(object, "/status/phase") == "Bound";
  const std::scoped_lock lock(mutex_);
  claims_[uid] = {
      .space = text_at(object, "/metadata/namespace"),
      .disk = label_of(object, labels::disk),
      .is_home = label_of(object, labels::role) == "home",
      .volume = is_bound ? text_at(object, "/spec/volumeName") : "",
      .made_on = annotation_of(object, labels::made_on),
      .size = bytes_in(text_at(object, "/spec/resources/requests/storage")).value_or(Bytes{})};
}

void Volumes::forget_claim(const std::string& uid) {
  const std::scoped_lock lock(mutex_);
  claims_.erase(uid);
}

Result<> Volumes::provide(const Disk& disk, const std::string& space, const std::string& node) {
  const Claim home = TRY(prepared(disk, node));
  const auto here =
      find([&](const Claim& one) { return one.disk == disk.name && one.space == space; });
  if (here && !here->volume.empty()) return {};
  if (is_on_one_node(disk) && home.space != space) {
    return fail(Fault::refused, "it is on one node, and so only in project {}", disk.project);
  }
  if (!home.volume.empty() && pacer_.is_due(space + "/" + disk.name)) {
    const Json original = TRY(client_.get(kinds::volume.path("", home.volume)));
    TRY(make_pair(disk, space, false, fields_at(original, "/spec")));
  }
  return fail(Fault::unavailable, "claim {}/{} is not bound yet", space, claim_name_of(disk.name));
}

Result<Fd> Volumes::send(const std::vector<Disk>& disks, FileErrand errand) {
  Post post{.disks = disks};
  for (const Disk& disk : disks) {
    const Claim home = TRY(prepared(disk, ""));
    post.space = home.space;
    if (is_on_one_node(disk)) post.node = home.made_on;
  }
  if (errand.tree.volume) errand.tree.volume->made = true;
  return TRY(porters_.send(post, std::move(errand))).socket;
}

Result<> Volumes::remove(const Disk& disk) {
  TRY(porters_.dismiss(disk.name));
  const std::string query = fmt::format(
      "?{}%2C{}%3D{}", selecting(labels::site, settings_.namespace_), labels::disk, disk.name);
  for (const Kind& kind : {kinds::volume_claim, kinds::volume}) {
    std::vector<std::string> paths;
    TRY(client_.list(kind.path() + query, [&](const Json& one) {
      paths.push_back(
          kind.path(text_at(one, "/metadata/namespace"), text_at(one, "/metadata/name")));
    }));
    for (const std::string& path : paths) TRY(client_.remove(path));
  }
  return {};
}

Result<> Volumes::prune() const {
  std::vector<std::string> names;
  const std::string path =
      kinds::volume.path() + "?" + selecting(labels::site, settings_.namespace_);
  TRY(client_.list(path, [&](const Json& volume) {
    if (text_at(volume, "/status/phase") != "Released") return;
    names.push_back(text_at(volume, "/metadata/name"));
  }));
  for (const std::string& name : names) TRY(client_.remove(kinds::volume.path("", name)));
  return {};
}

std::optional<std::string> Volumes::node_of(const std::string& disk) const {
  const auto home = find([&](const Claim& one) { return one.disk == disk && one.is_home; });
  const bool known = home && home->space != settings_.namespace_ && !home->made_on.empty();
  return known ? std::optional(home->made_on) : std::nullopt;
}

bool Volumes::has_home_in(const std::string& space) const {
  return find([&](const Claim& one) { return one.space == space && one.is_home; }).has_value();
}

std::optional<Volumes::Claim> Volumes::find(const std::function<bool(const Claim&)>& wanted) const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [uid, claim] : claims_) {
    if (wanted(claim)) return claim;
  }
  return std::nullopt;
}

std::optional<Volumes::Claim> Volumes::home_of(const Disk& disk) const {
  return find([&](const Claim& one) { return one.disk == disk.name && one.is_home; });
}

// Its folder must be there, with its owner, before the kubelet makes one that is root's.
Result<Volumes::Claim> Volumes::prepared(const Disk& disk, const std::string& node) {
  std::optional<Claim> home = home_of(disk);
  if (!home) {
    if (pacer_.is_due(disk.name)) TRY(make_home(disk));
    return fail(Fault::unavailable, "claim {} is not there yet", claim_name_of(disk.name));
  }
  const std::string path = kinds::volume_claim.path(home->space, claim_name_of(disk.name));
  if (disk.size > home->size && pacer_.is_due(path)) {
    // Not every storage class can grow a volume, and Tenure measures sizes itself.
    const Object wanted{{"resources", Object{{"requests", storage(disk.size)}}}};
    std::ignore = client_.patch(path, Object{{"spec", wanted}});
  }
  if (!home->made_on.empty()) return *home;

  FileErrand look{.verb = FileVerb::list,
                  .tree = {.volume = disk, .identity = {.group_number = disk.group_number}},
                  .most = 1};
  // One that awaits its node has been measured without being made.
  look.tree.volume->made = disk.made && !is_on_one_node(disk);
  const Porters::Line line =
      TRY(porters_.send({home->space, {disk}, is_on_one_node(disk) ? node : ""}, look));
  set_patience(*line.socket, time_to_prepare);
  TRY(hear_porter(*line.socket));
  home->made_on = line.node;
  const Object note{{"annotations", Object{{labels::made_on, line.node}}}};
  TRY(client_.patch(path, Object{{"metadata", note}}));
  const std::scoped_lock lock(mutex_);
  for (auto& [uid, claim] : claims_) {
    if (claim.disk == disk.name && claim.is_home) claim.made_on = line.node;
  }
  return *home;
}

Result<> Volumes::make_home(const Disk& disk) {
  const std::string space = is_on_one_node(disk)
                                ? TRY(namespaces_.ensure({disk.project, disk.group_number}))
                                : settings_.namespace_;
  if (disk.lane_folder.empty())
    return client_.ensure(kinds::volume_claim, claim_for(disk, space, true));
  return make_pair(disk, space, true,
                   {{"hostPath", Object{{"path", disk.lane_folder}, {"type", "Directory"}}}});
}

// A volume that Tenure describes itself, from the spec `source`, and the claim on it.
Result<> Volumes::make_pair(const Disk& disk, const std::string& space, bool is_home,
                            Object source) const {
  const std::string name = fmt::format("{}.{}", space, disk.name);
  Object claim = claim_for(disk, space, is_home);
  Object& wanted = object_in(claim, "spec");
  wanted["storageClassName"] = source["storageClassName"] = "";
  wanted["volumeName"] = name;
  source["accessModes"] = access_to(disk);
  source["capacity"] = at(wanted, "/resources/requests");
  source["persistentVolumeReclaimPolicy"] = "Retain";
  source["claimRef"] = Object{{"namespace", space}, {"name", claim_name_of(disk.name)}};
  Object volume =
      new_object(kinds::volume, settings_.namespace_, "", name, {{labels::disk, disk.name}});
  volume["spec"] = std::move(source);
  TRY(client_.ensure(kinds::volume, volume));
  return client_.ensure(kinds::volume_claim, claim);
}

Object Volumes::claim_for(const Disk& disk, const std::string& space, bool is_home) const {
  Object claim =
      new_object(kinds::volume_claim, settings_.namespace_, space, claim_name_of(disk.name),
                 {{labels::disk, disk.name}, {labels::role, is_home ? "home" : "twin"}});
  const Bytes size = disk.size ? disk.size : settings_.work.size;
  Object spec{{"accessModes", access_to(disk)}, {"resources", Object{{"requests", storage(size)}}}};
  if (!disk.storage_class.empty()) spec["storageClassName"] = disk.storage_class;
  claim["spec"] = std::move(spec);
  return claim;
}

}  // namespace tenure::backends::kubernetes
