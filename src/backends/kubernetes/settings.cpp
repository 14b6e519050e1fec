#include "backends/kubernetes/settings.hpp"

#include <filesystem>

#include "backends/kubernetes/objects.hpp"
#include "base/file.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace tenure::backends::kubernetes {

BOOST_DESCRIBE_STRUCT(DriverProfile, (),
                      (driver, device_class, type, identity, model, memory, share, mig_profile,
                       mig_slices))
BOOST_DESCRIBE_ENUM(Route, direct, api)
BOOST_DESCRIBE_STRUCT(Patience, (), (trouble, start, node))
BOOST_DESCRIBE_STRUCT(WorkStorage, (), (storage_class, folder, size))
BOOST_DESCRIBE_STRUCT(Settings, (),
                      (kubeconfig, context, namespace_, image, pull_secrets, route, tolerate,
                       porter_nodes, work, patience, drivers))

namespace {

constexpr std::size_t longest_namespace = 30;  // which leaves room for a project's name

Result<Settings> settings_in(const YamlDocument& document) {
  return from_json<Settings>(document.root,
                             {.defaults = true, .scalars_as_text = true, .lines = &document.lines});
}

Result<Settings> parse_settings(std::string_view text) {
  const YamlDocument document = TRY(parse_yaml(text));
  const SourceLines& lines = document.lines;
  Settings settings = TRY(settings_in(document));
  if (settings.image.empty()) return lines.fail("image", "name Tenure's own image");
  if (dns_label(settings.namespace_, longest_namespace) != settings.namespace_) {
    return lines.fail("namespace", fmt::format("{} must be up to {} small letters, digits and '-'",
                                               in_quotes(settings.namespace_), longest_namespace));
  }
  const WorkStorage& work = settings.work;
  if (!work.folder.empty() && (!work.folder.starts_with('/') || !work.storage_class.empty())) {
    return lines.fail("work", "give either a storage_class, or a folder by its absolute path");
  }
  if (!work.size) return lines.fail("work.size", "it must be more than nothing");
  if (std::min(settings.patience.trouble, settings.patience.start) == Duration{}) {
    return lines.fail("patience", "with 0s for trouble or start, no pod would have time to start");
  }
  if (settings.kubeconfig.value_or("").starts_with('~'))
    return lines.fail("kubeconfig", "write the home folder out, in place of ~");
  for (std::size_t i = 0; const DriverProfile& profile : settings.drivers) {
    const std::string path = path_to("drivers", i++);
    if (profile.driver.empty() || profile.device_class.empty()) {
      return lines.fail(path, "a profile needs a driver and a device_class");
    }
    if (profile.mig_slices < 1) return lines.fail(path, "mig_slices must be 1 or more");
  }
  return settings;
}

}  // namespace

Result<Settings> read_settings(const std::string& file) {
  Settings settings = TRY(in_file(file, parse_settings(TRY(read_file(file, largest_yaml)))));
  if (settings.kubeconfig) {
    settings.kubeconfig = std::filesystem::path(file).parent_path() / *settings.kubeconfig;
  }
  std::ranges::move(shipped_profiles(), std::back_inserter(settings.drivers));
  return settings;
}

std::vector<DriverProfile> shipped_profiles() {
  constexpr std::string_view text =
#include "drivers.inc"
      ;
  return settings_in(parse_yaml(text).value()).value().drivers;
}

}  // namespace tenure::backends::kubernetes
