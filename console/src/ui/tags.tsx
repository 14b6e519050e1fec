import { AppWindow, Box, Globe, SquareTerminal, Ticket } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { Schema } from "@/api";
import { groupColor, type Tone } from "@/theme/colors";
import classes from "./tags.module.css";
import { useWords } from "./useWords";

/** Sets `--tone` and `--tone-wash` for an element's styles. */
export function toneStyle(tone: Tone): CSSProperties {
  return { "--tone": `var(--${tone})`, "--tone-wash": `var(--${tone}-wash)` } as CSSProperties;
}

export function Tag({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className={classes.tag} style={toneStyle(tone)}>
      {children}
    </span>
  );
}

export const stateTones: Record<Schema<"WorkloadState">, Tone> = {
  waiting: "warning",
  starting: "info",
  running: "success",
  stopping: "warning",
  succeeded: "info",
  failed: "danger",
  cancelled: "neutral",
};

export function StateBadge({ state }: { state: Schema<"WorkloadState"> }) {
  const word = useWords();
  return (
    <Tag tone={stateTones[state]}>
      <span className={classes.dot} data-state={state} />
      {word(`states.${state}`)}
    </Tag>
  );
}

export function SimulatedTag() {
  return <Tag>{useWords()("simulated")}</Tag>;
}

export const kindIcons = {
  job: SquareTerminal,
  workspace: AppWindow,
  service: Globe,
  pod: Box,
  claim: Ticket,
};

export function KindIcon({ kind, size = 16 }: { kind: Schema<"Kind">; size?: number }) {
  const word = useWords();
  const Icon = kindIcons[kind];
  return (
    <Icon size={size} className={classes.kind} role="img" aria-label={word(`kinds.${kind}`)} />
  );
}

export function GroupName({ name }: { name: string }) {
  return (
    <span className={classes.group}>
      <span style={{ background: groupColor(name) }} />
      {name}
    </span>
  );
}
