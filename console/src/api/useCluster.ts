import { useGet } from "./queries";

/** What the server says of its Kubernetes cluster. Nothing on one machine, or until it has said. */
export function useCluster() {
  const { data } = useGet("/api/v1/cluster");
  return data?.present ? data : undefined;
}
