// How far a file system has come.

import { Stack, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import type { Schema } from "@/api";
import { useFormat } from "@/format";
import type { Tone } from "@/theme/colors";
import { Meter, Tag, toneStyle } from "@/ui";
import classes from "./Life.module.css";
import type { Holder } from "./scratch";

type Phase = Schema<"ScratchPhase">;

const steps = ["wait", "build", "stageIn", "use", "stageOut", "erase"] as const;

const phases: Record<Phase, { step?: (typeof steps)[number]; tone: Tone }> = {
  waiting: { step: "wait", tone: "warning" },
  checking: { step: "build", tone: "info" },
  creating: { step: "build", tone: "info" },
  staging_in: { step: "stageIn", tone: "info" },
  ready: { step: "use", tone: "info" },
  mounting: { step: "use", tone: "info" },
  mounted: { step: "use", tone: "success" },
  unmounting: { step: "use", tone: "info" },
  staging_out: { step: "stageOut", tone: "info" },
  kept: { step: "stageOut", tone: "danger" },
  destroying: { step: "erase", tone: "neutral" },
  erasing: { step: "erase", tone: "neutral" },
  destroyed: { tone: "neutral" },
};

export function PhaseTag({ phase }: { phase: Phase }) {
  const { t } = useTranslation("scratch");
  return <Tag tone={phases[phase].tone}>{t(`phases.${phase}`)}</Tag>;
}

function Steps({ phase }: { phase: Phase }) {
  const { t } = useTranslation("scratch");
  const { step, tone } = phases[phase];
  if (!step) return null;
  const now = steps.indexOf(step);
  return (
    <ol className={classes.steps} style={toneStyle(tone)} aria-label={t("steps.title")}>
      {steps.map((name, index) => (
        <li
          key={name}
          aria-current={index === now ? "step" : undefined}
          data-passed={index < now || undefined}
        >
          <span>{t(`steps.${name}`)}</span>
        </li>
      ))}
    </ol>
  );
}

function Staging({ label, progress }: { label: string; progress?: Schema<"StagingProgress"> }) {
  const { t } = useTranslation("scratch");
  const format = useFormat();
  if (!progress?.all_files) return null;
  const { bytes, all_bytes, files, all_files } = progress;
  return (
    <div>
      <div className={classes.amounts}>
        <strong>{label}</strong>
        {t("progress", {
          bytes: format.bytes(bytes),
          allBytes: format.bytes(all_bytes),
          files: format.number(files),
          allFiles: format.number(all_files),
        })}
      </div>
      <Meter label={label} value={all_bytes ? bytes : files} max={all_bytes || all_files} />
    </div>
  );
}

/** A brief one leaves out the server's status where the steps say as much. */
export function Life({ scratch, brief }: { scratch: Holder; brief?: boolean }) {
  const { t } = useTranslation("scratch");
  const { phase, status, trouble, failure, stage_in, stage_out } = scratch;
  const isNews = phase === "waiting" || trouble || failure;
  // A kept one's status ends in commands for a terminal, and the page has buttons for those.
  const said = phase === "kept" ? brief && failure : (!brief || isNews) && status;
  return (
    <Stack gap={brief ? "xs" : "md"}>
      <Steps phase={phase} />
      {said && <Text fz={brief ? 13 : undefined}>{said}</Text>}
      <Staging label={t("steps.stageIn")} progress={stage_in} />
      <Staging label={t("steps.stageOut")} progress={stage_out} />
    </Stack>
  );
}
