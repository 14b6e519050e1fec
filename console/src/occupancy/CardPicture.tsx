import { Ban, Hourglass, type LucideIcon, Moon, TriangleAlert, X, Zap } from "lucide-react";
import type { CSSProperties } from "react";
import { groupColor, type Tone } from "@/theme/colors";
import { toneStyle } from "@/ui";
import classes from "./Cards.module.css";
import { type Card, isIdle, type Slice } from "./picture";

// A card has room for one badge, so these are in order of importance.
export const badges = {
  faulty: { icon: X, tone: "danger", on: (card) => card.fault === "faulty" },
  excluded: { icon: Ban, tone: "danger", on: (card) => card.fault === "excluded" },
  foreign: { icon: TriangleAlert, tone: "warning", on: (card) => !!card.reading?.foreign?.length },
  leaving: {
    icon: Hourglass,
    tone: "warning",
    on: (card) => card.slices.some((it) => it.occupant.phase === "leaving"),
  },
  idle: { icon: Moon, tone: "idle", on: isIdle },
  spot: {
    icon: Zap,
    tone: "info",
    on: (card) => card.slices.some((it) => it.occupant.tier === "spot"),
  },
} satisfies Record<string, { icon: LucideIcon; tone: Tone; on: (card: Card) => boolean }>;

export type BadgeName = keyof typeof badges;
export const badgeNames = Object.keys(badges) as BadgeName[];

export function Badge({ name }: { name: BadgeName }) {
  const { icon: Icon, tone } = badges[name];
  return (
    <span className={classes.badge} style={toneStyle(tone)}>
      <Icon size={9} strokeWidth={3} />
    </span>
  );
}

const smallestLabelled = 0.25;

function SlicePicture({ occupant, part, faded }: Slice) {
  return (
    <span
      className={classes.slice}
      style={{ height: `${part * 100}%`, "--holder": groupColor(occupant.group) } as CSSProperties}
      data-fraction={part < 1 || undefined}
      data-loan={occupant.on_loan || undefined}
      data-faded={faded || undefined}
      data-held={occupant.phase === "claiming" || undefined}
      data-initials={
        part >= smallestLabelled ? [...occupant.group].slice(0, 2).join("") : undefined
      }
    />
  );
}

export function MeasuredBar({ share }: { share: number }) {
  return (
    <span className={classes.measured}>
      <span style={{ width: `${share * 100}%` }} />
    </span>
  );
}

/** One card, filled from the bottom by its holders. What it shows is said in words by its parent. */
export function CardPicture({ card, title }: { card: Card; title?: string }) {
  const badge = badgeNames.find((name) => badges[name].on(card));
  return (
    <span className={classes.place} title={title} aria-hidden>
      <span className={classes.card} data-fault={card.fault}>
        {card.slices.map((slice, at) => (
          <SlicePicture key={at} {...slice} />
        ))}
        {badge && <Badge name={badge} />}
      </span>
      {card.busy !== undefined && <MeasuredBar share={card.busy} />}
    </span>
  );
}
