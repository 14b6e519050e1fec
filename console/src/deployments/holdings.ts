// A project's claims, configs and deployments, and where each is shown.

import { type Schema, useGet } from "@/api";
import { projectUrl } from "@/projects/tree";

export type Claim = Schema<"ProjectClaim">;
export type Config = Schema<"Config">;
export type Deployment = Schema<"Deployment">;
export type Revision = Schema<"Revision">;

/** No event tells of a deployment's trouble with the API server. */
export const troubleEveryMs = 10_000;

export const useClaims = (project: string) =>
  useGet("/api/v1/projects/{project}/claims", { path: { project } });

export const useConfigs = (project: string) =>
  useGet("/api/v1/projects/{project}/configs", { path: { project } });

export const useDeployments = (project: string, enabled?: boolean) =>
  useGet(
    "/api/v1/projects/{project}/deployments",
    { path: { project } },
    { enabled, everyMs: troubleEveryMs },
  );

type Query = Record<string, string | number | undefined>;

export function urlIn(project: string, parts: string[], query: Query = {}): string {
  const path = [projectUrl(project), ...parts.map(encodeURIComponent)].join("/");
  const given = Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** A history is never empty, and begins with its newest revision. */
export const newestOf = (config: Config) => config.history?.[0] as Revision;

/** By its number or its version. After a rollback, a version is that of several: this is the last. */
export function revisionOf(config: Config | undefined, named: string | undefined) {
  return config?.history?.find(({ number, version }) => `${number}` === named || version === named);
}

export const shortVersion = (version = "") => version.slice(0, 7);

export const podsRunning = ({ pods = [] }: Deployment) =>
  pods.filter(({ state }) => state === "running").length;
