import {
  ArrowLeftRight,
  Ban,
  CalendarClock,
  Gauge,
  Hourglass,
  LayoutGrid,
  ListOrdered,
  type LucideIcon,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Schema } from "@/api";
import cells from "@/occupancy/Cells.module.css";
import type { Tone } from "@/theme/colors";

// Red will not pass by itself, amber is a limit, and green is about to start.
const looks: Record<Schema<"Rule">, [LucideIcon, Tone]> = {
  not_allowed: [Ban, "danger"],
  too_big: [Ban, "danger"],
  user_quota: [Gauge, "warning"],
  plan: [Gauge, "warning"],
  max: [Gauge, "warning"],
  allowance: [Gauge, "warning"],
  window: [CalendarClock, "info"],
  maintenance: [Wrench, "info"],
  express_lane: [ListOrdered, "neutral"],
  older_in_group: [ListOrdered, "neutral"],
  older_borrower: [ListOrdered, "neutral"],
  reservation: [LayoutGrid, "neutral"],
  room: [LayoutGrid, "neutral"],
  loan: [ArrowLeftRight, "loan"],
  own_loans: [ArrowLeftRight, "loan"],
  victims_leaving: [Hourglass, "success"],
};

interface Props {
  rule: Schema<"Rule">;
  children: ReactNode;
}

/** Words about a rule, beside its icon. */
export function Reason({ rule, children }: Props) {
  const [Icon, tone] = looks[rule];
  return (
    <div className={cells.beside}>
      <Icon size={15} color={`var(--${tone})`} aria-hidden />
      <div>{children}</div>
    </div>
  );
}
