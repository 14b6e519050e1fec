#include "api/subjects.hpp"
#include "platform/cluster/claims.hpp"
#include "platform/cluster/configs.hpp"
#include "platform/cluster/deployments.hpp"
#include "platform/cluster/presence.hpp"

namespace tenure::api {
namespace {

using platform::Config;
using platform::Deployment;
using platform::InProject;
using platform::ProjectClaim;

constexpr Permission read_deployments{"deployments.read"};
constexpr Permission manage_deployments{"deployments.manage"};
constexpr Permission manage_configs{"configs.manage"};

struct ProjectPath {
  std::string project;
};
BOOST_DESCRIBE_STRUCT(ProjectPath, (), (project))

struct NamedPath : ProjectPath {
  std::string name;
  [[nodiscard]] InProject which() const { return {project, name}; }
};
BOOST_DESCRIBE_STRUCT(NamedPath, (ProjectPath), (name))

struct VersionPath : NamedPath {
  std::string version;
};
BOOST_DESCRIBE_STRUCT(VersionPath, (NamedPath), (version))

struct Comparison : NamedPath {
  std::optional<std::string> from;
  std::optional<std::string> to;
};
BOOST_DESCRIBE_STRUCT(Comparison, (NamedPath), (from, to))

Result<std::vector<Config>> list_configs(const Read& read, const ProjectPath& path) {
  return platform::all_in<Config>(read, path.project);
}

Result<Config> get_config(const Read& read, const NamedPath& path) {
  return platform::one_in<Config>(read, path.which());
}

Result<Later<Config>> push_config(const Write& write, const NamedPath& path, const Upload& file) {
  return at_once(TRY(platform::push_config(write, path.which(), file.bytes)));
}

Result<Text> config_text(const Read& read, const VersionPath& path) {
  const Config config = TRY(get_config(read, path));
  return Text{TRY(text_of(read, config, TRY(revision_of(config, path.version)).version))};
}

Result<Text> diff(const Read& read, const Comparison& asked) {
  return Text{TRY(compare_versions(read, TRY(get_config(read, asked)), asked.from, asked.to))};
}

Result<Later<Config>> roll_config_back(const Write& write, const NamedPath& path,
                                       const Body<platform::VersionChoice>& to) {
  return at_once(TRY(platform::roll_config_back(write, path.which(), to)));
}

template <class Gone, Result<Gone> (*Remove)(const Write&, const InProject&)>
Result<Later<Gone>> remove(const Write& write, const NamedPath& path) {
  return at_once(TRY(Remove(write, path.which())));
}

Result<std::vector<ProjectClaim>> list_claims(const Read& read, const ProjectPath& path) {
  return platform::list_claims(read, path.project);
}

Result<Later<ProjectClaim>> create_claim(const Write& write, const ProjectPath& path,
                                         const Body<platform::NewClaim>& wanted) {
  return at_once(TRY(platform::create_claim(write, path.project, wanted)));
}

Result<std::vector<Deployment>> list_deployments(const Read& read, const ProjectPath& path) {
  return platform::list_deployments(read, path.project);
}

Result<Deployment> get_deployment(const Read& read, const NamedPath& path) {
  return platform::find_deployment(read, path.which());
}

Result<Deployment> deploy(const Steps& steps, const NamedPath& path,
                          const Body<platform::DeploymentTerms>& terms) {
  return platform::deploy(steps, path.which(), terms);
}

Result<Deployment> roll_deployment_back(const Steps& steps, const NamedPath& path) {
  return platform::roll_deployment_back(steps, path.which());
}

}  // namespace

Routes cluster_routes() {
  return {
      route({"GET", "/api/v1/cluster", "getCluster", platform::signed_in,
             "Whether the site runs on Kubernetes, with its state, device classes and images"},
            platform::cluster_view),

      route({"GET", "/api/v1/projects/{project}/claims", "listClaims", read_deployments,
             "A project's claims, pending or bound"},
            list_claims),
      route({"POST", "/api/v1/projects/{project}/claims", "createClaim", manage_deployments,
             "Make a claim, which costs nothing until a pod uses it", 201},
            create_claim),
      route({"DELETE", "/api/v1/projects/{project}/claims/{name}", "deleteClaim",
             manage_deployments, "Delete a claim that no deployment has"},
            remove<ProjectClaim, platform::delete_claim>),

      route({"GET", "/api/v1/projects/{project}/configs", "listConfigs", read_deployments,
             "A project's configs, with their histories"},
            list_configs),
      route({"GET", "/api/v1/projects/{project}/configs/{name}", "getConfig", read_deployments,
             "A config's history"},
            get_config),
      route({"PUT", "/api/v1/projects/{project}/configs/{name}", "pushConfig", manage_configs,
             "Check Kubernetes YAML, and store it as a config's newest version"},
            push_config),
      route({"DELETE", "/api/v1/projects/{project}/configs/{name}", "deleteConfig", manage_configs,
             "Delete a config that is not deployed, with all its versions"},
            remove<Config, platform::delete_config>),
      route({"GET", "/api/v1/projects/{project}/configs/{name}/versions/{version}", "getConfigText",
             manage_configs, "The text of a version"},
            config_text),
      route({"GET", "/api/v1/projects/{project}/configs/{name}/diff", "diffConfig", manage_configs,
             "A unified diff between two versions"},
            diff),
      route({"POST", "/api/v1/projects/{project}/configs/{name}/rollback", "rollBackConfig",
             manage_configs, "Make an earlier version the newest again"},
            roll_config_back),

      route({"GET", "/api/v1/projects/{project}/deployments", "listDeployments", read_deployments,
             "A project's deployments, with their pods"},
            list_deployments),
      route({"GET", "/api/v1/projects/{project}/deployments/{name}", "getDeployment",
             read_deployments, "A deployment, with its pods"},
            get_deployment),
      route({"PUT", "/api/v1/projects/{project}/deployments/{name}", "deploy", manage_deployments,
             "Deploy a version of a config, with a claim for each of its slots"},
            deploy),
      route({"POST", "/api/v1/projects/{project}/deployments/{name}/rollback", "rollBackDeployment",
             manage_deployments, "Deploy again what was there before the last change"},
            roll_deployment_back),
      route({"DELETE", "/api/v1/projects/{project}/deployments/{name}", "deleteDeployment",
             manage_deployments, "Delete a deployment and its objects"},
            remove<Deployment, platform::delete_deployment>),
  };
}

}  // namespace tenure::api
