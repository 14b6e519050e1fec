#include "backends/kubernetes/volcano.hpp"

#include "base/quantity.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr std::size_t longest_name = 63;

Object spec_of(const QueueTerms& queue) {
  // Volcano has no priority below 0.
  Object spec{{"priority", std::max(queue.priority, 0)}, {"reclaimable", queue.preemptible}};
  if (queue.deserved) spec["deserved"] = Object{{plugin_resource, to_text(*queue.deserved)}};
  return spec;
}

// Volcano adds defaults of its own.
bool agrees(const Json& there, const Object& spec) {
  return std::ranges::all_of(
      std::array{"/priority", "/reclaimable", "/deserved"},
      [&](const char* key) { return at(there, key) == at(Json(spec), key); });
}

}  // namespace

Result<> mirror_queues(const Client& client, const std::string& site,
                       const std::vector<QueueTerms>& queues) {
  std::map<std::string, Json> there;
  const auto listed = client.list(
      kinds::queue.path() + "?" + selecting(labels::site, site),
      [&](const Json& object) { there[text_at(object, "/metadata/name")] = at(object, "/spec"); });
  if (!listed && listed.error().fault == Fault::not_found) return {};
  TRY(listed);
  for (const QueueTerms& queue : queues) {
    // With the site's name, so that it never takes over a queue of Volcano's own, such as
    // `default`.
    const std::string name = site + "-" + dns_label(queue.name, longest_name - site.size() - 1);
    const auto old = there.extract(name);
    if (old && agrees(old.mapped(), spec_of(queue))) continue;
    Object object = new_object(kinds::queue, site, "", name);
    object["spec"] = spec_of(queue);
    TRY(client.apply(kinds::queue, object));
  }
  for (const auto& [name, spec] : there) TRY(client.remove(kinds::queue.path("", name)));
  return {};
}

}  // namespace tenure::backends::kubernetes
