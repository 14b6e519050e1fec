// The dry run's answer, with the button that acts on it.

import { Button, Group, Loader, Stack, Text } from "@mantine/core";
import {
  Ban,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  Hourglass,
  Layers,
  type LucideIcon,
  Rocket,
  ShieldCheck,
  ShieldOff,
  Timer,
} from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { LikelyStart } from "@/queue/LikelyStart";
import { Notice, sentence } from "@/ui";
import { ScriptNotes, Verdict } from "@/workloads/parts";
import { Suggestions } from "@/workloads/Suggestions";
import { isProtected, suggestedChanges } from "./draft";
import type { Launch } from "./useLaunch";

const looks = {
  runs: { tone: "success", icon: CircleCheck },
  claims: { tone: "success", icon: Timer },
  waits: { tone: "warning", icon: Hourglass },
  fails: { tone: "danger", icon: Ban },
  refused: { tone: "danger", icon: Ban },
} as const;

function Line({ icon: Icon, children }: { icon: LucideIcon; children: ReactNode }) {
  return (
    <Group gap={10} wrap="nowrap" align="start">
      <Icon size={16} color="var(--ink-soft)" style={{ flex: "none", marginTop: 3 }} />
      <div>{children}</div>
    </Group>
  );
}

function Safety({ launch: { kind, draft, dryRun, pool, change } }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  const { outlook, evictable } = dryRun.answer ?? {};
  const unguarded = draft.tier === "quota" && !isProtected(kind, draft);
  const preemptible = pool?.queues?.some(
    ({ name, preemptible }) => preemptible && name === draft.queue,
  );
  // The scheduler can tell only of work that would start now.
  const starts = outlook === "runs" || outlook === "claims";
  const exposed = starts ? evictable : unguarded || preemptible || draft.tier === "spot";
  if (!exposed) return <Line icon={ShieldCheck}>{t("safety.safe")}</Line>;
  return (
    <Line icon={ShieldOff}>
      <Text>
        {t(starts || !unguarded ? "safety.evictable" : "safety.ifBorrowing")} {t(`safety.${kind}`)}
      </Text>
      {unguarded && (
        <Button variant="default" size="xs" mt={6} onClick={() => change({ protected: true })}>
          {t("safety.protect")}
        </Button>
      )}
    </Line>
  );
}

export function Outlook({ launch, refusal }: { launch: Launch; refusal: string | undefined }) {
  const { t } = useTranslation(["launch", "workloads"]);
  const { kind, fault, form, change } = launch;
  const { answer, error, stale } = launch.dryRun;
  const trouble = fault ?? error?.message;
  const shown =
    trouble || !answer || answer.outlook === "ended"
      ? undefined
      : { ...answer, outlook: answer.outlook };
  const heading = shown
    ? {
        ...looks[shown.outlook],
        title: t(`outlooks.${shown.outlook}`),
        reason: sentence(shown.reason),
      }
    : trouble
      ? ({
          tone: "danger",
          icon: CircleAlert,
          title: t(fault ? "outlooks.faulty" : "outlooks.unknown"),
          reason: sentence(trouble),
        } as const)
      : ({ tone: "neutral", icon: CircleDashed, title: t("outlooks.asking") } as const);
  const hopeful = shown && looks[shown.outlook].tone !== "danger";
  return (
    <Verdict {...heading}>
      <Stack gap="sm">
        {hopeful && shown.start && <LikelyStart start={shown.start} />}
        {hopeful && <Safety launch={launch} />}
        {hopeful && shown.length && (
          <Line icon={Timer}>
            <Text fw={540}>{t(`workloads:length.${shown.length.verdict}`)}</Text>
            <Text c="dimmed" fz={13}>
              {sentence(shown.length.evidence)}
            </Text>
          </Line>
        )}
        {shown?.tasks && <Line icon={Layers}>{t("outlooks.tasks", { count: shown.tasks })}</Line>}
        <ScriptNotes notes={shown?.notes} />
        <Suggestions
          suggestions={shown?.suggestions}
          busy={stale}
          onApply={(suggestion) => change(suggestedChanges(suggestion))}
        />
        {refusal && <Notice tone="danger">{refusal}</Notice>}
        <Button
          type="submit"
          size="md"
          loading={form.sending}
          leftSection={stale ? <Loader size={17} color="currentcolor" /> : <Rocket size={17} />}
        >
          {t(`submit.${kind}`)}
        </Button>
      </Stack>
    </Verdict>
  );
}
