// The first thing on a workload's page: how it stands, and why.

import { Group, Text } from "@mantine/core";
import {
  CircleCheck,
  CircleStop,
  CircleX,
  Hourglass,
  Play,
  ShieldCheck,
  Timer,
  TriangleAlert,
} from "lucide-react";
import { useTranslation } from "react-i18next";
import { call, useAction, useGet } from "@/api";
import { useFormat } from "@/format";
import { LikelyStart } from "@/queue/LikelyStart";
import { useCan } from "@/session";
import { Countdown, Loaded, sentence, TextLink } from "@/ui";
import { Verdict } from "./parts";
import { type Suggestion, Suggestions } from "./Suggestions";
import { hasEnded, hindranceOf, isDeployed, secondsBetween, type Workload } from "./workload";

const useWhy = (id: number) => useGet("/api/v1/workloads/{id}/why", { path: { id } });

export function Waiting({
  workload: { id, kind, held },
}: {
  workload: Pick<Workload, "id" | "kind" | "held">;
}) {
  const { t } = useTranslation("workloads");
  const can = useCan();
  const changeable = !isDeployed(kind) && can("workloads.manage", { workload: id });
  const apply = useAction(
    ({ flags }: Suggestion) =>
      call("post", "/api/v1/workloads/{id}/apply-suggestion", { path: { id }, body: { flags } }),
    { success: t("suggest.applied") },
  );
  return (
    <Loaded query={useWhy(id)}>
      {({ rule, reason, suggestions, victims = [], start }) => (
        <Verdict
          tone="warning"
          icon={Hourglass}
          title={t(`rules.${rule ?? (held ? "held" : "other")}`)}
          reason={reason}
        >
          {start && <LikelyStart start={start} />}
          {victims.length > 0 && (
            <Group gap="xs">
              <Text c="dimmed">{t("standing.leaving")}</Text>
              {victims.map((victim) => (
                <TextLink key={victim} to={`/workloads/${victim}`}>
                  #{victim}
                </TextLink>
              ))}
            </Group>
          )}
          <Suggestions
            suggestions={suggestions}
            busy={apply.isPending}
            onApply={changeable ? apply.mutate : undefined}
          />
        </Verdict>
      )}
    </Loaded>
  );
}

function Running({ workload: { id, state } }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  return (
    <Loaded query={useWhy(id)}>
      {({ evictable, reason }) => (
        <Verdict
          tone={evictable ? "loan" : "success"}
          icon={evictable ? Play : ShieldCheck}
          title={t(
            `standing.${state === "starting" ? "starting" : evictable ? "evictable" : "safe"}`,
          )}
          reason={reason}
        />
      )}
    </Loaded>
  );
}

function Hindered({ hindrance }: { hindrance: string }) {
  const { t } = useTranslation("workloads");
  return (
    <Verdict
      tone="danger"
      icon={TriangleAlert}
      title={t("standing.hindered")}
      reason={sentence(hindrance)}
    />
  );
}

function Leaving({ workload: { notice } }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  return (
    <Verdict
      tone="warning"
      icon={Timer}
      title={t("standing.leavingTitle")}
      reason={notice && t(`causes.${notice.cause}`)}
      action={
        notice && (
          <Text fw={600}>
            {t("standing.timeLeft")} <Countdown to={notice.deadline} />
          </Text>
        )
      }
    />
  );
}

const endings = {
  succeeded: { tone: "success", icon: CircleCheck },
  failed: { tone: "danger", icon: CircleX },
  cancelled: { tone: "neutral", icon: CircleStop },
} as const;

export function Ended({ workload }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  const format = useFormat();
  const { reason, exit_code, started_at, ended_at } = workload;
  const state = workload.state as keyof typeof endings;
  const facts = [
    reason && sentence(reason).replace(/(?<!\.)$/, "."),
    exit_code !== undefined && t("standing.exited", { code: exit_code }),
    started_at &&
      ended_at &&
      t("standing.ranFor", { time: format.duration(secondsBetween(started_at, ended_at)) }),
  ];
  return (
    <Verdict
      {...endings[state]}
      title={t(`standing.${state}`)}
      reason={facts.filter(Boolean).join(" ")}
    />
  );
}

export function Standing({ workload }: { workload: Workload }) {
  if (hasEnded(workload)) return <Ended workload={workload} />;
  if (workload.state === "waiting") return <Waiting workload={workload} />;
  if (workload.state === "stopping") return <Leaving workload={workload} />;
  const hindrance = hindranceOf(workload);
  return hindrance ? <Hindered hindrance={hindrance} /> : <Running workload={workload} />;
}
