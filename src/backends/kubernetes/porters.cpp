#include "backends/kubernetes/porters.hpp"

#include "backends/kubernetes/hindrance.hpp"
#include "backends/kubernetes/pod/places.hpp"
#include "backends/kubernetes/pod_parts.hpp"
#include "backends/local/errands.hpp"
#include "backends/local/local.hpp"
#include "backends/local/messages.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::chrono::seconds between_requests{2};
constexpr const char* token_secret = "tenure-porters";

std::string name_for(const Post& post) {
  std::string name = "tenure-porter";
  for (const Disk& disk : post.disks) name += "-" + disk.name;
  return name;
}

std::string lane_of(const Disk& disk) { return fs::path(lanes_folder) / disk.name; }

}  // namespace

bool Pacer::is_due(const std::string& key) {
  const auto now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(asked_, [&](const auto& entry) { return now - entry.second > between_requests; });
  return asked_.emplace(key, now).second;
}

void Porters::note(const Pod& pod) {
  const std::scoped_lock lock(mutex_);
  pods_[pod.uid] = pod;
}

void Porters::forget(const std::string& uid) {
  const std::scoped_lock lock(mutex_);
  pods_.erase(uid);
}

Result<Porters::Line> Porters::send(const Post& post, FileErrand errand) {
  const Account account = TRY(account_named(errand.tree.identity, first_work_uid));
  const Pod pod = TRY(running_at(post));
  Result<Fd> line = doors_.enter(pod, post.space, Purpose::errand);
  if (!line) return fail(Fault::unavailable, "pod {}: {}", pod.name, line.error().message);
  if (errand.tree.volume) errand.tree.volume->lane_folder = lane_of(*errand.tree.volume);
  TRY(send_message(**line, encode(Errand{std::move(errand), account})));
  return Line{*std::move(line), pod.node};
}

Result<> Porters::dismiss(const std::string& disk) {
  std::unique_lock lock(mutex_);
  const std::map<std::string, Pod> pods = pods_;
  lock.unlock();
  for (const auto& [uid, pod] : pods) {
    if (!pod.is_over && (disk.empty() || !(pod.name + "-").contains("-" + disk + "-"))) continue;
    TRY(client_.remove(pod.path()));
  }
  return {};
}

Result<Pod> Porters::running_at(const Post& post) {
  const std::string name = name_for(post);
  std::optional<Pod> found;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [uid, pod] : pods_) {
      if (pod.space == post.space && pod.name == name) found = pod;
    }
  }
  // One that cannot be placed where it was sent may be wanted elsewhere by now.
  const bool is_stuck = found && found->node.empty() && clock_now() - found->created > Duration{30};
  const bool is_spent =
      found && (found->is_over || found->is_disrupted || found->deleted_by || is_stuck);
  if (found && !is_spent && found->started()) return *found;
  if (is_spent && pacer_.is_due(found->uid)) {
    // It keeps no state, and its node may never say that it has gone.
    TRY(client_.remove(found->path(), {{"gracePeriodSeconds", 0}}));
  }
  if (!found && pacer_.is_due(post.space + "/" + name)) {
    Object secret = new_object(kinds::secret, settings_.namespace_, post.space, token_secret);
    secret["stringData"] = Object{{token_file, doors_.token_of(post.space)}};
    TRY(client_.apply(kinds::secret, secret));
    TRY(client_.ensure(kinds::pod, pod_for(post, name)));
  }
  const std::optional<Hindrance> hindrance = found ? hindrance_of(*found) : std::nullopt;
  return fail(Fault::unavailable, "pod {}/{}, which prepares the volume, is not running yet{}",
              post.space, name, hindrance ? ". " + hindrance->sentence : "");
}

Object Porters::pod_for(const Post& post, const std::string& name) const {
  Array command{kit_program, porter_flag};
  if (post.disks.back().name.starts_with("work-")) command.emplace_back(post.disks.back().name);
  Array mounts{mount("desk", desk_folder, true), mount("plan", plan_folder, false)};
  Array volumes{empty_volume("desk"),
                Object{{"name", "plan"}, {"secret", Object{{"secretName", token_secret}}}}};
  for (const Disk& disk : post.disks) {
    mounts.push_back(mount(disk.name, lane_of(disk), true));
    volumes.push_back(claimed_volume(disk.name, disk));
  }
  Object container{{"name", "porter"},
                   {"image", settings_.image},
                   {"command", std::move(command)},
                   {"env", Array{field_variable(address_variable, "status.podIP")}},
                   {"volumeMounts", std::move(mounts)}};
  // It begins as root, as an errand does on one machine, and becomes the user for their files.
  confine(container, {"CHOWN", "DAC_OVERRIDE", "FOWNER", "SETGID", "SETUID"});
  hide_cards(container);

  Object spec{{"containers", Array{std::move(container)}},
              {"volumes", std::move(volumes)},
              {"restartPolicy", "Never"},
              {"securityContext", Object{{"runAsUser", 0}, {"runAsGroup", 0}}},
              {"imagePullSecrets", namespaces_.pull_secrets(post.space)}};
  add_site_terms(spec, settings_);
  if (!post.node.empty()) {
    spec["affinity"] = pinned_to(post.node);
  } else {
    spec["nodeSelector"] = to_json(settings_.porter_nodes);
  }
  Object pod =
      new_object(kinds::pod, settings_.namespace_, post.space, name, {{labels::role, "porter"}});
  pod["spec"] = std::move(spec);
  return pod;
}

Result<std::string> hear_porter(int line) {
  Result<std::string> message = receive_message(line);
  if (!message) return fail(Fault::unavailable, "The pod that has the volume did not answer.");
  return decode_answer(*std::move(message));
}

}  // namespace tenure::backends::kubernetes
