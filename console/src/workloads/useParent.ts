import { useGet } from "@/api";
import { urlIn, useDeployments } from "@/deployments/holdings";
import { useBackTo } from "@/deployments/parts";
import type { Workload } from "./workload";

/** A link to what a workload is a part of, if that still has it. */
export function useParent({ id, kind, project }: Workload) {
  const services = useGet(
    "/api/v1/services",
    { query: { project } },
    { enabled: kind === "service" },
  );
  const deployments = useDeployments(project, kind === "pod");
  const toClaims = useBackTo(project, "claims");
  const service = services.data?.find(({ replicas }) =>
    replicas?.some(({ workload }) => workload === id),
  );
  const deployment = deployments.data?.find(({ pods }) =>
    pods?.some(({ workload }) => workload === id),
  );
  if (kind === "claim") return toClaims;
  if (service) return { to: `/services/${service.id}`, label: service.name };
  if (deployment) {
    return { to: urlIn(project, ["deployments", deployment.name]), label: deployment.name };
  }
}
