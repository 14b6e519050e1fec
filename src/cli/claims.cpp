#include "platform/cluster/claims.hpp"

#include "base/table.hpp"
#include "cli/cluster.hpp"
#include "cli/options.hpp"
#include "cli/output.hpp"

namespace tenure::cli {
namespace {

using platform::ProjectClaim;

std::string claims_text(const std::vector<ProjectClaim>& claims) {
  Table table({{"NAME"},
               {"GPUS", Align::right},
               {"VRAM"},
               {"STATE"},
               {"WHERE"},
               {"WORKLOAD", Align::right},
               {"DEPLOYMENTS"}});
  for (const ProjectClaim& claim : claims) {
    table.add({claim.name, to_text(claim.gpus),
               claim.gpu_memory ? to_text(*claim.gpu_memory) : "elastic",
               std::string(to_word(claim.state)),
               claim.node ? fmt::format("{}:{}", *claim.node, fmt::join(claim.cards, ",")) : "-",
               claim.workload ? std::to_string(claim.workload->value) : "-",
               fmt::to_string(fmt::join(claim.deployments, ", "))});
  }
  return table.text();
}

Result<int> list(const Arguments& arguments) {
  return show(arguments, {"GET", path_in_project(arguments, "claims")}, claims_text);
}

Result<int> create(const Arguments& arguments) {
  platform::NewClaim claim{.name = arguments.text("CLAIM"),
                           .gpus = one_gpu,
                           .device_class = arguments.find("--device-class"),
                           .models = arguments.all("--model")};
  TRY(read_option(arguments, "--gpus", claim.gpus));
  TRY(read_option(arguments, "--gpu-memory", claim.gpu_memory));
  return show(
      arguments, {"POST", path_in_project(arguments, "claims"), to_json_text(claim)},
      +[](const ProjectClaim& made) {
        return line("Made claim " + made.name + ". It costs nothing until a pod uses it.");
      });
}

Result<int> remove(const Arguments& arguments) {
  return show(
      arguments, {"DELETE", path_in_project(arguments, "claims")},
      +[](const ProjectClaim& gone) { return line("Deleted claim " + gone.name + "."); });
}

}  // namespace

std::vector<Command> claim_commands() {
  return {{.name = "claim", .summary = "Keep a project's claims on cards, for its deployments"},
          {"claim list",
           "Show a project's claims, pending or bound",
           {project_option, json_flag},
           {"tenure claim list --project llm"},
           list},
          {"claim create",
           "Make a claim",
           {{"CLAIM", "Its name"},
            project_option,
            {"--gpus N", "A share of one card's SMs, such as 0.3, or whole cards (default: 1)"},
            {"--gpu-memory SIZE", "A hard cap on each card's memory (default: elastic)"},
            {"--device-class NAME", "One that `tenure cluster` lists (default: any)"},
            {"--model NAME...", "A GPU model that will do (default: any)"},
            json_flag},
           {"tenure claim create third-of-a-card --project llm --gpus 0.3 --gpu-memory 20Gi"},
           create},
          {"claim delete",
           "Delete a claim that no deployment has",
           {{"NAME", "The claim"}, project_option, json_flag},
           {"tenure claim delete third-of-a-card --project llm"},
           remove}};
}

}  // namespace tenure::cli
