#include "platform/cluster/images.hpp"

#include "base/json_value.hpp"
#include "platform/cluster/presence.hpp"
#include "platform/secrets/secrets.hpp"
#include "platform/site/entries.hpp"
#include "platform/storage/access.hpp"
#include "platform/workloads/submission.hpp"
#include "site/images.hpp"

namespace tenure::platform {

Result<site::Images> image_settings(const Transaction& transaction) {
  const std::optional<Entry> entry = TRY(entry_named(transaction, {"images", "images"}, ""));
  return decode_record<site::Images>(entry ? entry->record : "{}");
}

Result<std::optional<std::string>> image_for(const Transaction& transaction,
                                             const Surroundings& asked) {
  if (!TRY(is_on_cluster(transaction))) {
    if (!asked.image && !asked.pull_secret) return std::nullopt;
    return fail(Fault::refused,
                "images need Kubernetes, and this site runs on one machine, with its programs");
  }
  const site::Images images = TRY(image_settings(transaction));
  std::optional<std::string> image = asked.image ? asked.image : images.default_;
  if (!image) {
    return fail(Fault::refused,
                "name an image to run in, with --image. An admin can give the site a default, as "
                "images.default in the site file");
  }
  TRY(site::check_image(images, *image));
  return image;
}

Result<std::string> registry_login(const Transaction& transaction, const std::string& user,
                                   const std::string& project, const std::string& group,
                                   const std::string& name) {
  std::string value =
      TRY(secret_for(transaction, TRY(as_caller(transaction, user)), project, group, name));
  const json::value read = parse_json(value).value_or(nullptr);
  if (read.is_object() && read.get_object().contains("auths")) return value;
  return fail(
      Fault::refused,
      "the secret {} is no registry's login. It must be JSON with \"auths\", as in Docker's "
      "config.json",
      name);
}

}  // namespace tenure::platform
