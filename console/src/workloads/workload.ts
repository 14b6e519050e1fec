import type { Schema } from "@/api";
import type { Formats } from "@/format";

export type Workload = Schema<"Workload">;
export type Attempt = Schema<"Attempt">;

/** The kinds that deployments make, and that nobody launches or changes one by one. */
export const deployedKinds = ["pod", "claim"] as const;
type DeployedKind = (typeof deployedKinds)[number];
export type LaunchedKind = Exclude<Schema<"Kind">, DeployedKind>;

export function isDeployed(kind: Schema<"Kind">): kind is DeployedKind {
  return deployedKinds.some((each) => each === kind);
}

export const urgencies = ["low", "normal", "high", "critical"] as const;

export function hasEnded({ state }: Pick<Workload, "state">): boolean {
  return state === "succeeded" || state === "failed" || state === "cancelled";
}

/** What keeps work that has its room from running, such as an image that cannot be pulled. */
export function hindranceOf({ state, reason }: Workload): string | undefined {
  return state === "starting" || state === "running" ? reason : undefined;
}

/** Whether the notice takes the cards away, rather than doing what the owner asked for. */
export function evicts(notice: Schema<"Notice"> | undefined): notice is Schema<"Notice"> {
  return notice !== undefined && !["cancel", "restart", "time_limit"].includes(notice.cause);
}

export function secondsBetween(from: string, to: string | number): number {
  return (new Date(to).getTime() - Date.parse(from)) / 1000;
}

/** "2 × 4 GPUs", or its CPUs if it has no GPU. */
export function sizeText(format: Formats, { workers = 1, gpus, cpus }: Schema<"Size">): string {
  const each = gpus ? format.gpus(gpus) : cpus ? format.cpus(cpus) : format.gpus(0);
  return workers > 1 ? `${workers} × ${each}` : each;
}

export function placeText(seats: Schema<"Seat">[] = []): string {
  return seats
    .map(({ node, gpus }) => (gpus?.length ? `${node} [${gpus.join(", ")}]` : node))
    .join(", ");
}
