#include "backends/kubernetes/credentials.hpp"

#include <filesystem>

#include "backends/kubernetes/objects.hpp"
#include "base/base64.hpp"
#include "base/file.hpp"
#include "base/nearest.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"
#include "http/url.hpp"

namespace tenure::backends::kubernetes {
namespace {

constexpr Bytes largest_credential{1 << 20};
constexpr const char* in_pod = "/var/run/secrets/kubernetes.io/serviceaccount";

class Kubeconfig {
 public:
  Kubeconfig(Json root, std::filesystem::path folder)
      : root_(std::move(root)), folder_(std::move(folder)) {}

  [[nodiscard]] Result<Credentials> credentials(const std::optional<std::string>& chosen) const {
    const std::string name = chosen.value_or(text_at(root_, "/current-context"));
    if (name.empty())
      return fail(Fault::invalid, "it has no current-context, so the settings must name a context");
    const Json context = TRY(entry("context", name));
    const Json cluster = TRY(entry("cluster", text_at(context, "/cluster")));
    const Json user = TRY(entry("user", text_at(context, "/user")));
    if (parse_bool(text_at(cluster, "/insecure-skip-tls-verify")).value_or(false)) {
      return fail(Fault::invalid,
                  "it has insecure-skip-tls-verify, and Tenure sends secrets only to a server that "
                  "it can verify. Give certificate-authority instead");
    }
    if (!text_at(cluster, "/tls-server-name").empty()) {
      return fail(
          Fault::invalid,
          "Tenure does not heed tls-server-name; give `server` a name that its certificate has");
    }
    Credentials found{.server = text_at(cluster, "/server"),
                      .authorities = TRY(pem(cluster, "certificate-authority")),
                      .certificate = TRY(pem(user, "client-certificate")),
                      .key = TRY(pem(user, "client-key")),
                      .token = std::string(trimmed(text_at(user, "/token")))};
    if (const std::string file = text_at(user, "/tokenFile"); !file.empty()) {
      found.token_file = folder_ / file;
      found.token = TRY(read_token(found.token_file));
    }
    if (found.token.empty() && found.key.empty()) {
      return fail(Fault::invalid,
                  "its user has neither a token nor a client certificate. Tenure runs no `exec` "
                  "plugin, so give it a service account's token");
    }
    while (found.server.ends_with('/')) found.server.pop_back();
    TRY(http::parse_url(found.server));
    TRY(http::check_private(found.server));
    return found;
  }

 private:
  [[nodiscard]] Result<Json> entry(const std::string& kind, const std::string& name) const {
    std::vector<std::string> names;
    for (const Json& each : items_at(root_, fmt::format("/{}s", kind))) {
      if (names.emplace_back(text_at(each, "/name")) == name) return at(each, "/" + kind);
    }
    return fail(Fault::invalid, "{}", unknown_name(kind, name, names));
  }

  // Given in place, or as a file.
  [[nodiscard]] Result<std::string> pem(const Json& holder, const std::string& key) const {
    const std::string data = text_at(holder, "/" + key + "-data");
    if (!data.empty()) return in_file(key + "-data", from_base64(data));
    const std::string file = text_at(holder, "/" + key);
    return file.empty() ? "" : read_file(folder_ / file, largest_credential);
  }

  Json root_;
  std::filesystem::path folder_;
};

Result<Credentials> credentials_of_pod() {
  const char* host = std::getenv("KUBERNETES_SERVICE_HOST");
  const char* port = std::getenv("KUBERNETES_SERVICE_PORT");
  if (host == nullptr || port == nullptr) {
    return fail(Fault::invalid,
                "Tenure is not running in a pod, so its settings need a kubeconfig");
  }
  const http::Address address{host, static_cast<std::uint16_t>(TRY(parse_integer(port)))};
  const std::filesystem::path folder = in_pod;
  return Credentials{.server = "https://" + to_text(address),
                     .authorities = TRY(read_file(folder / "ca.crt", largest_credential)),
                     .token = TRY(read_token(folder / "token")),
                     .token_file = folder / "token"};
}

}  // namespace

Result<Credentials> credentials_for(const Settings& settings) {
  if (!settings.kubeconfig) return credentials_of_pod();
  const std::filesystem::path file = *settings.kubeconfig;
  YamlDocument document = TRY(in_file(file, parse_yaml(TRY(read_file(file, largest_yaml)))));
  return in_file(
      file, Kubeconfig(std::move(document.root), file.parent_path()).credentials(settings.context));
}

Result<std::string> read_token(const std::string& file) {
  return std::string(trimmed(TRY(decode_text(TRY(read_file(file, largest_credential))))));
}

}  // namespace tenure::backends::kubernetes
