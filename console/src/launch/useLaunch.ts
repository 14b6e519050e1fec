import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { useNavigate } from "react-router";
import { call, isRefusal, type Schema, useCluster, useGet } from "@/api";
import { sentence, useApiForm } from "@/ui";
import { blame } from "@/ui/blame";
import { isBareNumber } from "@/workloads/typed";
import {
  bodyOf,
  type Draft,
  emptyDraft,
  type Kind,
  mentions,
  runsScript,
  variablesIn,
} from "./draft";

const routes = {
  job: { launch: "/api/v1/workloads", dryRun: "/api/v1/dry-runs", page: "/workloads" },
  workspace: {
    launch: "/api/v1/workspaces",
    dryRun: "/api/v1/workspace-dry-runs",
    page: "/workspaces",
  },
  service: { launch: "/api/v1/services", dryRun: "/api/v1/service-dry-runs", page: "/services" },
} as const;

type Faults = Record<string, string>;
type Answer = Schema<"Why"> & Partial<Schema<"DryRun">>;

function useDryRun(kind: Kind, body: object, enabled: boolean) {
  const current = JSON.stringify({ kind, body });
  const [asked] = useDebouncedValue(current, 300);
  const query = useQuery({
    queryKey: ["dry-run", asked],
    queryFn: (): Promise<Answer> => call("post", routes[kind].dryRun, { body }),
    enabled: enabled && asked === current,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const stale = asked !== current || (enabled && query.isPlaceholderData);
  return { answer: query.data, error: query.error, stale };
}

/** What the server would misread, or could not be sent at all. */
function useSlips() {
  const { t } = useTranslation("launch");
  const cluster = useCluster();
  return (kind: Kind, draft: Draft): Faults => {
    const durations = {
      time_limit: draft.time_limit,
      grace: draft.grace,
      expected_run: kind === "job" ? draft.expected_run : "",
      "auto_queue.max_wait":
        draft.tier === "spot" && draft.queues_itself ? draft.auto_queue.max_wait : "",
    };
    const { fault: line } = variablesIn(draft.environment);
    const lacksImage = cluster && !cluster.default_image && !draft.image.trim();
    const unitless = Object.entries(durations).filter(([, typed]) => isBareNumber(typed));
    return {
      ...Object.fromEntries(unitless.map(([field]) => [field, t("faults.unit")])),
      ...(line && { environment: t("faults.variable", { line }) }),
      ...(lacksImage && { image: t("faults.image") }),
    };
  };
}

/** The form, what the project has on offer, and the dry run of what is filled in so far. */
export function useLaunch(kind: Kind, offer: Schema<"Offer">) {
  const { t } = useTranslation("launch");
  const navigate = useNavigate();
  const slipsIn = useSlips();
  const programs = useGet("/api/v1/workspace-programs");
  const pools = offer.pools ?? [];

  function poolOf(draft: Draft) {
    return (
      pools.find(({ name }) => name === draft.pool) ??
      pools.find(({ balance }) => balance?.min.gpus) ??
      pools[0]
    );
  }

  // What the form shows as chosen is sent, but a script may choose its own pool.
  function completed(draft: Draft): Draft {
    const installed = programs.data?.programs?.find(({ version }) => version);
    return {
      ...draft,
      program: draft.program || (installed?.program ?? ""),
      pool: runsScript(kind, draft) ? draft.pool : (poolOf(draft)?.name ?? ""),
    };
  }

  function missing(draft: Draft): Faults {
    const needed =
      kind === "workspace"
        ? []
        : [runsScript(kind, draft) ? ("script" as const) : ("command" as const)];
    const empty = [...needed, ...(kind === "service" ? ["name" as const] : [])].filter(
      (field) => !draft[field].trim(),
    );
    return Object.fromEntries(empty.map((field) => [field, t(`faults.${field}`)]));
  }

  const form = useApiForm({
    initialValues: emptyDraft,
    mentions,
    validate: (draft) => ({ ...missing(draft), ...slipsIn(kind, draft) }),
    submit: (draft): Promise<{ id: number }> =>
      call("post", routes[kind].launch, { body: bodyOf(kind, offer.project, completed(draft)) }),
    done: ({ id }) => navigate(`${routes[kind].page}/${id}`),
  });

  const draft = completed(form.values);
  const slips = slipsIn(kind, draft);
  const sound = Object.keys(slips).length === 0;
  const dryRun = useDryRun(kind, bodyOf(kind, offer.project, draft), sound && !programs.isPending);
  const { error, stale } = dryRun;
  const blamed =
    isRefusal(error) &&
    (error.status === 400 || mentions.image.test(error.message)) &&
    (error.line ? { field: "script", cause: error.message } : blame(error, draft, mentions));
  const refused = blamed && { [blamed.field]: sentence(blamed.cause) };
  const faults: Faults = stale ? {} : { ...refused, ...slips };

  return {
    kind,
    offer,
    pool: poolOf(
      dryRun.answer?.request && !draft.pool
        ? { ...draft, pool: dryRun.answer.request.pool }
        : draft,
    ),
    programs: programs.data,
    form,
    draft,
    dryRun,
    /** What is wrong with a field, if anything. */
    fault: Object.values(slips)[0] ?? (blamed ? error.message : undefined),
    errorOf: (field: string) => form.errors[field] ?? faults[field],
    input: (field: string) => ({
      ...form.getInputProps(field),
      error: form.errors[field] ?? faults[field],
    }),
    change(changes: Partial<Draft>) {
      form.setValues(changes);
      form.clearErrors();
    },
  };
}

export type Launch = ReturnType<typeof useLaunch>;
