#include "platform/cluster/presence.hpp"

#include <set>

#include "backends/backend.hpp"
#include "platform/cluster/images.hpp"
#include "platform/records.hpp"

namespace tenure::platform {
namespace {

constexpr const char* document = "backend";
constexpr const char* kubernetes = R"("kubernetes")";

}  // namespace

Result<> note_backend(const Transaction& transaction, const backends::Backend& backend) {
  if (backend.cluster() != nullptr) return save_document(transaction, document, kubernetes);
  return transaction.db.execute("DELETE FROM documents WHERE name = $1", {std::string(document)});
}

Result<bool> is_on_cluster(const Transaction& transaction) {
  return TRY(load_document(transaction, document)) == kubernetes;
}

Result<backends::Cluster*> cluster_for(const Read& read, std::string_view what) {
  if (backends::Cluster* cluster = read.backend.cluster()) return cluster;
  return fail(Fault::refused, "{} need Kubernetes, and this site runs on one machine", what);
}

Result<ClusterView> cluster_view(const Read& read) {
  const backends::Cluster* cluster = read.backend.cluster();
  if (cluster == nullptr) return ClusterView{};
  const auto [version, trouble] = cluster->status();
  const site::Images images = TRY(image_settings(read));
  ClusterView view{.present = true,
                   .trouble = trouble,
                   .default_image = images.default_,
                   .registries = images.registries};
  if (!version.empty()) view.version = version;
  const auto inventory = read.backend.inventory();
  for (const auto& [limit, reason] : inventory->unenforced) view.warnings.push_back(reason);
  std::set<std::string> classes;
  for (const backends::Machine& machine : inventory->machines) {
    for (const backends::Card& card : machine.cards) classes.insert(card.device_class);
  }
  classes.erase("");
  view.device_classes.assign(classes.begin(), classes.end());
  return view;
}

}  // namespace tenure::platform
