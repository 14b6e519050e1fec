#include "platform/cluster/deployments.hpp"

#include "base/table.hpp"
#include "base/text.hpp"
#include "cli/cluster.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace tenure::cli {
namespace {

using platform::Deployment;

Result<platform::DeploymentTerms> terms_of(const Arguments& arguments) {
  platform::DeploymentTerms terms{.config = arguments.text("--config", arguments.text("NAME")),
                                  .version = arguments.find("--version"),
                                  .pool = arguments.find("--pool"),
                                  .queue = arguments.find("--queue"),
                                  .pull_secret = arguments.find("--pull-secret")};
  if (arguments.has("--unprotected")) terms.protected_ = false;
  for (const std::string& word : arguments.all("--claim")) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      return fail(Fault::invalid, "--claim: {} is not SLOT=CLAIM", in_quotes(word));
    }
    // The server says why a slot cannot have two.
    std::string& claims = terms.claims[word.substr(0, equals)];
    claims += (claims.empty() ? "" : ",") + word.substr(equals + 1);
  }
  return terms;
}

std::string deployments_text(const std::vector<Deployment>& deployments) {
  Table table({{"NAME"}, {"CONFIG"}, {"VERSION"}, {"RUNNING", Align::right}, {"BY"}, {""}});
  for (const Deployment& one : deployments) {
    const auto running = std::ranges::count(one.pods, platform::WorkloadState::running,
                                            &platform::DeploymentPod::state);
    table.add({one.name, one.config, short_version(one.version.value_or("")),
               fmt::format("{}/{}", running, one.pods.size()), one.user, one.trouble.value_or("")});
  }
  return table.text();
}

std::string deployment_text(const Deployment& deployment) {
  Table facts({{""}, {""}});
  facts.add({"Config", fmt::format("{}, version {}", deployment.config,
                                   short_version(deployment.version.value_or("")))});
  facts.add(
      {"Deployed", fmt::format("{} by {}", local_time(deployment.deployed_at), deployment.user)});
  facts.add({"Namespace", deployment.namespace_});
  facts.add({"Objects", fmt::to_string(fmt::join(deployment.objects, ", "))});
  for (const auto& [slot, claim] : deployment.claims) facts.add({"Slot " + slot, "claim " + claim});
  if (deployment.queue) facts.add({"Queue", *deployment.queue});
  if (deployment.trouble) facts.add({"Trouble", *deployment.trouble});
  if (deployment.retry_at) facts.add({"Tries again", local_time(deployment.retry_at)});
  Table pods({{"POD"}, {"WORKLOAD", Align::right}, {"STATE"}});
  for (const auto& [name, workload, state] : deployment.pods) {
    pods.add({name, workload ? std::to_string(workload->value) : "-", std::string(to_word(state))});
  }
  return facts.text() + (deployment.pods.empty() ? "" : "\n" + pods.text());
}

std::string deployed_text(const Deployment& deployment) {
  return line(
      fmt::format("Deployed version {} of {}. See its pods with `tenure deployment show {} "
                  "--project {}`.",
                  short_version(deployment.version.value_or("")), deployment.config,
                  deployment.name, deployment.project));
}

std::string path(const Arguments& arguments) { return path_in_project(arguments, "deployments"); }

Result<int> deploy(const Arguments& arguments) {
  return show(arguments, {"PUT", path(arguments), to_json_text(TRY(terms_of(arguments)))},
              deployed_text);
}

Result<int> list(const Arguments& arguments) {
  return show(arguments, {"GET", path(arguments)}, deployments_text);
}

Result<int> show_one(const Arguments& arguments) {
  return show(arguments, {"GET", path(arguments)}, deployment_text);
}

Result<int> roll_back(const Arguments& arguments) {
  return show(arguments, {"POST", path(arguments) + "/rollback"}, deployed_text);
}

Result<int> remove(const Arguments& arguments) {
  return show(
      arguments, {"DELETE", path(arguments)},
      +[](const Deployment& gone) { return line("Deleted deployment " + gone.name + "."); });
}

}  // namespace

std::vector<Command> deployment_commands() {
  const Parameter name{"NAME", "The deployment"};
  return {{"deploy",
           "Deploy a config, or change a deployment to these terms",
           {name,
            project_option,
            {"--config NAME", "The config (default: the one of the deployment's name)"},
            {"--version VERSION", "A revision's number or a SHA-256 (default: the newest)"},
            {"--claim SLOT=CLAIM...", "The project's claim for one of its slots"},
            {"--pool NAME", "The pool (default: the first that its group may use)"},
            {"--queue NAME", "The queue (default: default)"},
            {"--unprotected", "Take loans, and so risk eviction"},
            {"--pull-secret NAME", "A secret that holds the login for its images' registry"},
            json_flag},
           {"tenure deploy chat --project llm --claim serve=third-of-a-card"},
           deploy},
          {.name = "deployment", .summary = "See, roll back and delete deployments"},
          {"deployment list",
           "Show a project's deployments",
           {project_option, json_flag},
           {"tenure deployment list --project llm"},
           list},
          {"deployment show",
           "Show a deployment and its pods",
           {name, project_option, json_flag},
           {"tenure deployment show chat --project llm"},
           show_one},
          {"deployment rollback",
           "Deploy again what was there before the last change",
           {name, project_option, json_flag},
           {"tenure deployment rollback chat --project llm"},
           roll_back},
          {"deployment delete",
           "Delete a deployment and its objects",
           {name, project_option, json_flag},
           {"tenure deployment delete chat --project llm"},
           remove}};
}

}  // namespace tenure::cli
