#include "platform/cluster/configs.hpp"

#include "backends/kubernetes/configs/manifest.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "platform/audit/audit.hpp"
#include "platform/cluster/deployments.hpp"
#include "platform/cluster/diff.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/identity/secrets.hpp"
#include "platform/secrets/seal.hpp"

namespace tenure::platform {
namespace {

namespace kubernetes = backends::kubernetes;

constexpr std::size_t most_revisions = 1000;
constexpr std::size_t fewest_digits = 7;

// So that the same lines are the same version, whichever editor saved them.
Result<std::string> plain_text(std::string_view bytes) {
  if (bytes.size() > 4 * kubernetes::largest_config) {
    return fail(Fault::too_large, "the config has {} bytes, and may have {}", bytes.size(),
                kubernetes::largest_config);
  }
  const std::string decoded = TRY(decode_text(bytes));
  std::string text;
  for (std::size_t i = 0; i < decoded.size(); ++i) {
    if (decoded[i] != '\r' || decoded[i + 1] != '\n')
      text += decoded[i] == '\r' ? '\n' : decoded[i];
  }
  if (!text.ends_with('\n')) text += '\n';
  const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
  if (lines <= most_compared_lines) return text;
  return fail(Fault::too_large, "the config has {} lines, and may have {}", lines,
              most_compared_lines);
}

Result<Config> add_revision(const Write& write, Config config, Revision revision) {
  std::optional<std::string> before;
  if (!config.history.empty()) {
    if (config.history.front().version == revision.version) return config;
    before = to_json_text(config.history.front());
  }
  if (config.history.size() >= most_revisions) {
    return fail(Fault::refused,
                "config {} has {} revisions, which is the limit; push under a new name",
                config.name, most_revisions);
  }
  revision.number = std::ssize(config.history) + 1;
  revision.user = write.caller.name;
  revision.at = write.now;
  config.history.insert(config.history.begin(), revision);
  TRY(
      write.db.execute("INSERT INTO configs (id, project, name, record) VALUES ($1, $2, $3, $4) "
                       "ON CONFLICT (id) DO UPDATE SET record = excluded.record",
                       {config.id, config.project, config.name, to_json_text(config)}));
  TRY(audit(write, {"config", config.project + "/" + config.name, before, to_json_text(revision)}));
  return config;
}

}  // namespace

Result<Config> push_config(const Write& write, const InProject& which, std::string_view bytes) {
  const backends::Cluster* cluster = TRY(cluster_for(write, "configs"));
  std::optional<Config> config = TRY(any_in<Config>(write, which));
  const std::string text = TRY(plain_text(bytes));
  const kubernetes::Manifest manifest =
      TRY(kubernetes::read_manifest(text, cluster->namespace_of(which.project)));
  Revision revision{.version = digest_of(text)};
  for (const kubernetes::Item& item : manifest.items) revision.objects.push_back(item.title());
  for (const kubernetes::Mention& slot : manifest.slots) revision.slots.push_back(slot.name);

  if (!config) config = {TRY(id_for_new(write, Config::noun, which)), which.name, which.project};
  Config pushed = TRY(add_revision(write, *std::move(config), revision));
  TRY(
      write.db.execute("INSERT INTO config_texts (config_id, version, sealed) VALUES ($1, $2, $3) "
                       "ON CONFLICT (config_id, version) DO UPDATE SET sealed = excluded.sealed",
                       {pushed.id, revision.version, seal(text, revision.version)}));
  return pushed;
}

Result<Config> roll_config_back(const Write& write, const InProject& which,
                                const VersionChoice& to) {
  const Config config = TRY(one_in<Config>(write, which));
  if (to.version) return add_revision(write, config, TRY(revision_of(config, *to.version)));
  if (config.history.size() > 1) return add_revision(write, config, config.history[1]);
  return fail(Fault::conflict, "config {} has had only one version", config.name);
}

Result<Config> delete_config(const Write& write, const InProject& which) {
  Config config = TRY(one_in<Config>(write, which));
  for (const StoredDeployment& deployment : TRY(all_in<StoredDeployment>(write, which.project))) {
    if (deployment.config != config.name) continue;
    return fail(Fault::conflict, "config {} cannot be deleted: it is used by deployment {}",
                config.name, deployment.name);
  }
  TRY(write.db.execute("DELETE FROM configs WHERE id = $1", {config.id}));
  TRY(audit(write, {"config", which.text(), to_json_text(config.history.front())}));
  return config;
}

Result<Revision> revision_of(const Config& config, std::string_view version) {
  const std::string wanted = lower_case(version.substr(version.starts_with("sha256:") ? 7 : 0));
  std::optional<Revision> found;
  for (const Revision& revision : config.history) {
    if (wanted == "latest" || wanted == std::to_string(revision.number)) return revision;
    if (wanted.size() < fewest_digits || !revision.version.starts_with(wanted)) continue;
    if (found && found->version != revision.version) {
      return fail(Fault::invalid, "several versions begin with {}; give more digits", wanted);
    }
    if (!found) found = revision;
  }
  if (found) return *found;
  return fail(
      Fault::not_found,
      "config {} has no version {}. Give a revision from 1 to {}, or {} or more digits of a "
      "SHA-256",
      config.name, in_quotes(version), config.history.size(), fewest_digits);
}

Result<std::string> text_of(const Transaction& transaction, const Config& config,
                            const std::string& version) {
  const store::Rows rows = TRY(
      transaction.db.query("SELECT sealed FROM config_texts WHERE config_id = $1 AND version = $2",
                           {config.id, version}));
  if (rows.empty())
    return fail(Fault::not_found, "config {} has no version {}", config.name, version);
  return unseal(rows[0].text(0), version);
}

Result<std::string> compare_versions(const Transaction& transaction, const Config& config,
                                     const std::optional<std::string>& from,
                                     const std::optional<std::string>& to) {
  const Revision after = TRY(revision_of(config, to.value_or("latest")));
  const bool is_first = !from && after.number == 1;
  const Revision before =
      is_first ? Revision{}
               : TRY(revision_of(config, from.value_or(std::to_string(after.number - 1))));
  const std::string hunks =
      diff_of(is_first ? "" : TRY(text_of(transaction, config, before.version)),
              TRY(text_of(transaction, config, after.version)));
  if (hunks.empty()) return "";
  return fmt::format("--- {0}\trevision {1}\n+++ {0}\trevision {2}\n{3}", config.name,
                     before.number, after.number, hunks);
}

}  // namespace tenure::platform
