import { queryOptions, useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "@/api";
import { queryClient } from "@/api/cache";
import { useMe } from "./session";

interface Target {
  pool?: string;
  group?: string;
  project?: string;
  workload?: number;
  /** The user whose account or request it is. */
  owner?: string;
}

function heldOver({ owner, ...target }: Target) {
  const query = { ...target, user: owner };
  return queryOptions({
    queryKey: ["/api/v1/me/permissions", query],
    queryFn: async () => (await call("get", "/api/v1/me/permissions", { query })).permissions ?? [],
  });
}

/**
 * Tells whether the user holds a permission over a target, or with none across the site. The server
 * is asked once for each target, and the answer is no until it has replied.
 */
export function useCan() {
  const { role } = useMe();
  const [targets, setTargets] = useState<Record<string, Target>>({});
  useQueries({
    queries: Object.values(targets).map(heldOver),
    combine: (all) => all.map((one) => one.data),
  });

  return (permission: string, target: Target = {}): boolean => {
    if (role === "admin") return true;
    const key = JSON.stringify(target);
    // This runs while rendering, when state cannot be set.
    if (!(key in targets))
      queueMicrotask(() => setTargets((known) => ({ ...known, [key]: target })));
    return queryClient.getQueryData(heldOver(target).queryKey)?.includes(permission) ?? false;
  };
}
