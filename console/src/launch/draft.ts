// The launch form's values, and the request that they stand for. Keys are named as in the API, so
// that a refusal finds its field. Empty text leaves a choice to the server, or to a script.

import type { Schema, Sent } from "@/api";
import { changesOf, type Suggestion } from "@/workloads/Suggestions";
import { amountOf, commandOf, countOf, memoryOf } from "@/workloads/typed";
import type { LaunchedKind } from "@/workloads/workload";

export type Kind = LaunchedKind;

export const emptyDraft = {
  program: "" as Schema<"Program"> | "",
  source: "command" as "command" | "script",
  command: "",
  script: "",
  script_name: "",
  arguments: "",
  name: "",
  replicas: "1",
  port: "",
  ready_path: "",
  image: "",
  pull_secret: "",

  gpus: "1",
  models: [] as string[],
  device_class: "",
  cpus: "",
  memory: "",
  gpu_memory: "",
  workers: "",

  tier: "quota" as Schema<"Tier">,
  pool: "",
  queue: "",
  protected: null as boolean | null,
  queues_itself: true,
  auto_queue: { max_wait: "2h", max_requeues: "3" },

  /** Null mounts all that the user has access to. */
  mounts: null as Record<string, Schema<"Level">> | null,
  secrets: [] as string[],
  secret_files: [] as string[],
  environment: "",

  time_limit: "",
  expected_run: "",
  length: "" as Schema<"Length"> | "",
  grace: "",
  urgency: "normal" as Schema<"Urgency">,
  array: "",
  dependency: "",
};

export type Draft = typeof emptyDraft;

/** Other words by which the server's refusals speak of a field. */
export const mentions = {
  gpus: /\bGPUs?\b(?! memory| models?)|\bgpus\b/,
  cpus: /\bCPUs?\b|\bcpus\b/,
  models: /\bmodels?\b/,
  pool: /^pool\b/,
  queue: /^queue\b/,
  environment: /\b(environment|variable)\b/,
  image: /^the image\b|does not name an image/,
  pull_secret: /^the secret \S+ is no registry/,
  secrets: /\bsecrets?\b/,
};

export const runsScript = (kind: Kind, draft: Draft) => kind === "job" && draft.source === "script";

export const isProtected = (kind: Kind, draft: Draft) => draft.protected ?? kind !== "job";

/** Lines of NAME=value, as in a .env file. `fault` is the number of the first other line. */
export function variablesIn(text: string) {
  const variables = new Map<string, string>();
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const [, name, value = ""] = /^\s*(?:export\s+)?([^\s=]+)\s*=\s*(.*?)\s*$/.exec(line) ?? [];
    if (!name) return { fault: index + 1 };
    variables.set(name, value.replace(/^(["'])(.*)\1$/, "$2"));
  }
  return { variables: Object.fromEntries(variables) };
}

const given = <Text extends string>(text: Text) =>
  (text.trim() || undefined) as Exclude<Text, ""> | undefined;

function common(kind: Kind, draft: Draft): Sent<Schema<"Submission">> {
  const { tier, mounts, auto_queue } = draft;
  return {
    name: given(draft.name),
    image: given(draft.image),
    pull_secret: given(draft.pull_secret),
    gpus: amountOf(draft.gpus),
    models: draft.models,
    device_class: given(draft.device_class),
    cpus: amountOf(draft.cpus),
    memory: memoryOf(draft.memory),
    gpu_memory: memoryOf(draft.gpu_memory),
    tier,
    pool: given(draft.pool),
    queue: given(draft.queue),
    protected: tier === "quota" ? isProtected(kind, draft) : undefined,
    auto_queue:
      tier === "spot" && draft.queues_itself
        ? {
            max_wait: auto_queue.max_wait.trim(),
            max_requeues: countOf(auto_queue.max_requeues) ?? 0,
          }
        : undefined,
    volumes: mounts
      ? Object.entries(mounts)
          .filter(([, access]) => access !== "none")
          .map(([name, access]) => ({ name, read_only: access === "read" }))
      : undefined,
    secrets: draft.secrets,
    secret_files: draft.secret_files,
    environment: variablesIn(draft.environment).variables,
    time_limit: given(draft.time_limit),
    grace: given(draft.grace),
    urgency: draft.urgency,
  };
}

/** Words as a shell would split them, with nothing expanded. */
function wordsIn(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function particular(kind: Kind, draft: Draft) {
  const command = commandOf(draft.command);
  if (kind === "workspace") return { program: given(draft.program) };
  if (kind === "service") {
    return {
      command,
      replicas: countOf(draft.replicas),
      port: countOf(draft.port),
      ready_path: given(draft.ready_path),
    };
  }
  const script = draft.script.trim() && {
    script: draft.script,
    script_name: given(draft.script_name),
    arguments: wordsIn(draft.arguments),
  };
  return {
    ...(runsScript(kind, draft) ? script : { command }),
    workers: countOf(draft.workers),
    expected_run: given(draft.expected_run),
    length: given(draft.length),
    array: given(draft.array),
    dependency: given(draft.dependency),
  };
}

export function bodyOf(kind: Kind, project: string, draft: Draft) {
  return { project, ...common(kind, draft), ...particular(kind, draft) };
}

export function suggestedChanges(suggestion: Suggestion): Partial<Draft> {
  const { request } = suggestion;
  const changes: Record<string, Partial<Draft>> = {
    gpus: { gpus: String(request.gpus) },
    cpus: { cpus: String(request.cpus) },
    memory: { memory: `${Math.floor(request.memory / 2 ** 20)}Mi` },
    workers: { workers: String(request.workers) },
    model: { models: request.models },
    pool: { pool: request.pool },
    queue: { queue: request.queue },
    "time-limit": { time_limit: `${(request.time_limit ?? 0) / 60}m` },
    unprotected: { protected: false },
    tier: { tier: request.tier, protected: null },
  };
  return Object.assign({}, ...changesOf(suggestion).map((option) => changes[option]));
}
