#include "backends/kubernetes/job_objects.hpp"

#include "backends/kubernetes/device_claims.hpp"
#include "backends/kubernetes/pod/places.hpp"
#include "backends/kubernetes/pod_parts.hpp"
#include "backends/local/inside/command.hpp"
#include "backends/local/inside/tools.hpp"
#include "backends/local/inside/visit.hpp"
#include "backends/variables.hpp"
#include "base/quantity.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr int for_all_to_read = 0444;
constexpr int for_all_to_run = 0555;

std::map<std::string, std::string> tools_of(AttemptId id, const Launch& launch) {
  const std::string bin = fmt::format("{}/bin", kit_folder);
  return tools_for({kit_program, bin, bin + "/sshd", bin + "/sftp-server"},
                   worker_names(id.workload, launch));
}

// Kubernetes would put variables in place of `$(NAME)`.
std::string as_written(std::string_view word) {
  std::string escaped;
  for (const char letter : word) escaped.append(letter == '$' ? 2 : 1, letter);
  return escaped;
}

// The kubelet mounts a folder as root, past whatever closes those above it. So work gets no folder
// of a user's choosing, but only its home and what an admin has listed.
std::vector<fs::path> own_folders(const Launch& launch, const Account& account) {
  if (!account.linked) return {};
  std::vector<fs::path> folders(launch.host_folders.begin(), launch.host_folders.end());
  const fs::path home = fs::path(account.home).lexically_normal();
  if (home.is_absolute() && home.has_relative_path() && home != "/nonexistent") {
    folders.push_back(home);
  }
  return folders;
}

class PodBuilder {
 public:
  PodBuilder(const JobObjects& job, int rank) : job_(job), launch_(job.launch), rank_(rank) {}

  Object spec(const std::vector<Device>& devices) && {
    add_own_files();
    add_storage();
    add_host_folders();
    const bool by_plugin = !devices.empty() && devices.front().key.empty();
    Object spec{{"initContainers", Array{setup()}},
                {"containers", Array{worker(by_plugin)}},
                {"volumes", std::move(volumes_)},
                {"restartPolicy", "Never"},
                {"hostname", worker_name(job_.id.workload, rank_)},
                {"affinity", pinned_to(launch_.workers[rank_].node)},
                {"imagePullSecrets", job_.pull_secrets}};
    if (!launch_.registry_login.empty()) {
      array_in(spec, "imagePullSecrets").push_back(Object{{"name", login_name_of(job_.id)}});
    }
    if (!devices.empty() && !by_plugin) use_claim(spec, pod_name_of(job_.id, rank_));
    add_site_terms(spec, job_.settings);
    run_as(spec, job_.account);
    return spec;
  }

 private:
  void add(Object volume, std::string_view path, bool writable, std::string_view part = {}) {
    mounts_.push_back(mount(volume["name"].as_string(), path, writable, part));
    volumes_.push_back(std::move(volume));
  }

  // `files` are the Secret's keys, by the names that they have in the folder.
  void add_secret_files(std::string_view name, std::string_view folder, int mode,
                        const std::map<std::string, std::string>& files) {
    Array items;
    for (const auto& [file, key] : files) items.push_back(Object{{"key", key}, {"path", file}});
    const Object source{
        {"secretName", secret_name_of(job_.id)}, {"items", items}, {"defaultMode", mode}};
    if (!items.empty()) add({{"name", name}, {"secret", source}}, folder, false);
  }

  void add_own_files() {
    std::map<std::string, std::string> plan;
    const std::string own = std::to_string(rank_);
    for (const char* file : {token_file, variables_file, "passwd", "group", own.c_str()}) {
      plan[file] = file;
    }
    add_secret_files("plan", plan_folder, for_all_to_read, plan);
    mounts_.push_back(mount("plan", "/etc/passwd", false, "passwd"));
    mounts_.push_back(mount("plan", "/etc/group", false, "group"));

    std::map<std::string, std::string> tools;
    for (const auto& [name, script] : tools_of(job_.id, launch_)) tools[name] = name;
    add_secret_files("tools", tools_folder, for_all_to_run, tools);
    std::map<std::string, std::string> secrets;
    for (const auto& [name, value] : launch_.secret_files) secrets[name] = "secret." + name;
    add_secret_files("secrets", secrets_folder, for_all_to_read, secrets);

    add(empty_volume("made"), kit_folder, false, "kit");
    add(empty_volume("inner"), inner_folder, true);
    add(empty_volume("tmp"), "/tmp", true);
    const Object in_memory{{"medium", "Memory"},
                           {"sizeLimit", to_text(launch_.workers[rank_].memory)}};
    add({{"name", "shm"}, {"emptyDir", in_memory}}, "/dev/shm", true);
    if (launch_.workers.size() == 1) return;
    mounts_.push_back(mount("made", "/etc/hosts", true, "hosts"));
    const Object field{{"fieldPath", fmt::format("metadata.annotations['{}']", labels::peers)}};
    const Array items{Object{{"path", peers_file}, {"fieldRef", field}}};
    add({{"name", "peers"}, {"downwardAPI", Object{{"items", items}}}}, peers_folder, false);
  }

  void add_storage() {
    const fs::path own = fs::path(part_for(work_)) / std::to_string(job_.id.workload.value);
    add(claimed_volume("work", work_), private_folder_inside, true,
        (own / private_folder_name).native());
    for (const Mount& each : launch_.mounts) {
      add(claimed_volume("disk-" + each.disk.name, each.disk), each.path, each.writable,
          part_for(each.disk));
    }
  }

  void add_host_folders() {
    std::map<fs::path, bool> folders;  // with whether each may be written to
    for (const std::string& folder : launch_.programs) folders[folder] = false;
    for (const fs::path& folder : own_folders(launch_, job_.account)) folders[folder] = true;
    for (const auto& [folder, writable] : folders) {
      add({{"name", fmt::format("host-{}", volumes_.size())},
           {"hostPath", Object{{"path", folder.native()}, {"type", "Directory"}}}},
          folder.native(), writable);
    }
  }

  [[nodiscard]] Object setup() const {
    Object container{
        {"name", "setup"},
        {"image", job_.settings.image},
        {"command", Array{kit_program, setup_flag, std::to_string(job_.id.workload.value)}},
        {"terminationMessagePolicy", "FallbackToLogsOnError"},
        {"volumeMounts", Array{mount("made", made_folder, true),
                               mount("work", group_folder, true, part_for(work_))}}};
    confine(container);
    hide_cards(container);
    return container;
  }

  Object worker(bool by_plugin) {
    const Worker& size = launch_.workers[rank_];
    Object container{{"name", "work"},
                     {"image", launch_.image},
                     {"command", command()},
                     {"env", Array{field_variable(address_variable, "status.podIP")}},
                     {"resources", fixed_resources({by_plugin ? size.gpus : MilliGpu{}, size.cpus,
                                                    size.memory})},
                     {"volumeMounts", std::move(mounts_)}};
    confine(container);
    if (!by_plugin) hide_cards(container);
    return container;
  }

  [[nodiscard]] Array command() const {
    std::vector<std::string> notes = rank_ == 0 ? launch_.notes : std::vector<std::string>{};
    if (rank_ == 0 && job_.id.number > 1) {
      notes.insert(notes.begin(), fmt::format("Attempt {} starts.", job_.id.number));
    }
    const fs::path folder = fs::path(launch_.folder).lexically_normal();
    const bool is_shown = std::ranges::any_of(own_folders(launch_, job_.account),
                                              [&](auto& one) { return is_within(folder, one); });
    if (!is_shown && !folder.empty() && rank_ == 0) {
      notes.push_back(
          fmt::format("{} is in neither its home nor the site's host folders, so it starts in {}.",
                      launch_.folder, private_folder_inside));
    }
    Array words{kit_program, worker_flag, std::to_string(rank_),
                as_written(is_shown ? folder.native() : private_folder_inside),
                worker_names(job_.id.workload, launch_)};
    for (const std::string& note : notes) words.emplace_back(as_written(note));
    return words;
  }

  const JobObjects& job_;
  const Launch& launch_;
  const int rank_;
  const Disk work_ = work_disk(job_.settings, launch_.identity.group_number);
  Array volumes_;
  Array mounts_;
};

}  // namespace

Object JobObjects::secret(const std::string& token) const {
  std::map<std::string, std::string> own;
  if (launch.workers.size() > 1) own["MASTER_PORT"] = std::to_string(master_port);
  const Command first = command_for(id, launch, account, 0, own);
  const std::set<std::string> shared(first.environment.begin(), first.environment.end());
  Object files{{token_file, token},
               {variables_file, encode(first)},
               {"passwd", users_of(account) + "root:x:0:0::/root:/bin/sh\n"},
               {"group", groups_of(account) + "root:x:0:\n"}};
  for (int rank = 0; rank < std::ssize(launch.workers); ++rank) {
    Command differences = command_for(id, launch, account, rank, own);
    differences.words.clear();
    std::erase_if(differences.environment, [&](auto& entry) { return shared.contains(entry); });
    files[std::to_string(rank)] = encode(differences);
  }
  for (const auto& [name, script] : tools_of(id, launch)) files[name] = script;
  for (const auto& [name, value] : launch.secret_files) files["secret." + name] = value;

  Object secret = new_object(kinds::secret, settings.namespace_, space, secret_name_of(id),
                             {{labels::attempt, attempt_label(id)}});
  secret["immutable"] = true;  // so the kubelet does not watch it
  secret["stringData"] = std::move(files);
  return secret;
}

Object JobObjects::pod(int rank, const std::vector<Device>& devices) const {
  Object pod =
      new_object(kinds::pod, settings.namespace_, space, pod_name_of(id, rank),
                 {{labels::attempt, attempt_label(id)}, {labels::rank, std::to_string(rank)}});
  pod["spec"] = PodBuilder(*this, rank).spec(devices);
  return pod;
}

std::string secret_name_of(AttemptId id) {
  return fmt::format("{}{}-{}", own_prefix, id.workload.value, id.number);
}

std::string login_name_of(AttemptId id) { return secret_name_of(id) + "-login"; }

std::string pod_name_of(AttemptId id, int rank) {
  return fmt::format("{}-{}", secret_name_of(id), rank);
}

}  // namespace tenure::backends::kubernetes
