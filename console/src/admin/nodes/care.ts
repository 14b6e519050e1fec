import type { Schema } from "@/api";

/** Its periods of maintenance that have not ended. */
export function maintenanceOf({ maintenance = [] }: Schema<"Condition">) {
  return maintenance.filter(({ until }) => Date.parse(until) > Date.now());
}

/** Whether any of a node is out of service, or is going to be. */
export function needsCare(condition: Schema<"Condition">): boolean {
  const { down, cordoned, unschedulable, faulty = [], excluded = [] } = condition;
  return (
    down ||
    cordoned ||
    unschedulable ||
    [faulty, excluded, maintenanceOf(condition)].some((list) => list.length > 0)
  );
}
