// Turns the server's list of workers into what is drawn: nodes of cards, cut into slices.

import type { Schema } from "@/api";

export type Pool = Schema<"PoolOccupancy">;
export type Occupant = Schema<"Occupant">;

export interface Slice {
  occupant: Occupant;
  part: number; // of the card, up to 1
  faded: boolean; // while other work is picked out
}

export interface Card {
  index: number;
  model: string;
  slices: Slice[];
  taken: number; // up to 1
  fault?: "faulty" | "excluded";
  reading?: Schema<"CardHealth">;
  busy?: number; // as measured, up to 1
}

export interface Node {
  name: string;
  view: Schema<"NodeView">;
  cards: Card[];
  occupants: Occupant[];
}

export const marks = ["free", "loan", "idle", "fault"] as const;
export type Mark = (typeof marks)[number];

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** The GPUs that one card of each model counts as: 1, or less for a MIG instance. */
function cardSizes(pool: Pool): Map<string, number> {
  const counts = new Map<string, number>();
  for (const node of pool.nodes ?? []) {
    for (const model of node.cards ?? []) counts.set(model, (counts.get(model) ?? 0) + 1);
  }
  return new Map(
    (pool.models ?? []).map(({ model, total }) => [model, total / (counts.get(model) ?? 1)]),
  );
}

/** Each node's readings, by the card's index. */
function readingsByNode(pool: Pool) {
  const readings = new Map<string, Schema<"CardHealth">[]>();
  for (const reading of pool.cards ?? []) {
    const ofNode = readings.get(reading.node) ?? [];
    ofNode[reading.index] = reading;
    readings.set(reading.node, ofNode);
  }
  return readings;
}

export function nodesOf(pool: Pool, picked?: (occupant: Occupant) => boolean): Node[] {
  const sizes = cardSizes(pool);
  const readings = readingsByNode(pool);
  return (pool.nodes ?? []).map((view) => {
    const { faulty = [], excluded = [] } = view.condition;
    const occupants = view.occupants ?? [];
    const cards = (view.cards ?? []).map((model, index): Card => {
      const slices = occupants
        .filter((occupant) => occupant.cards?.includes(index))
        .map((occupant) => ({
          occupant,
          part: Math.min(1, occupant.gpus / (sizes.get(model) ?? 1)),
          faded: !!picked && !picked(occupant),
        }));
      // Room that is held for a claimant is the same room that its victims still use.
      const present = slices.filter(({ occupant }) => occupant.phase !== "claiming");
      const drawn = present.length > 0 ? present : slices;
      const reading = readings.get(view.name)?.[index];
      return {
        index,
        model,
        slices: drawn,
        taken: sum(drawn.map(({ part }) => part)),
        fault: faulty.includes(index)
          ? "faulty"
          : excluded.includes(index)
            ? "excluded"
            : undefined,
        reading,
        busy: reading?.utilisation === undefined ? undefined : reading.utilisation / 100,
      };
    });
    return { name: view.name, view, cards, occupants };
  });
}

export const isIdle = (card: Card) => card.slices.length > 0 && card.reading?.idle === true;

export function hasMark(node: Node, mark: Mark): boolean {
  switch (mark) {
    case "free":
      return node.view.free > 0;
    case "loan":
      return node.occupants.some((occupant) => occupant.on_loan);
    case "idle":
      return node.cards.some(isIdle);
    case "fault":
      return (
        node.view.condition.down ||
        node.cards.some((card) => card.fault || card.reading?.foreign?.length)
      );
  }
}

/** Whether the text is in the node's name or models, or in the name, user or group of its work. */
export function mentions(node: Node, text: string, pool: Pool): boolean {
  const words = [
    node.name,
    ...node.cards.map((card) => card.model),
    ...node.occupants.flatMap(({ user, group, workload }) => [user, group, nameOf(pool, workload)]),
  ];
  return words.some((word) => word.toLowerCase().includes(text.trim().toLowerCase()));
}

export const nameOf = (view: { names?: Record<string, string> }, workload: number) =>
  view.names?.[workload] ?? `#${workload}`;

export interface Holding {
  group: string;
  gpus: number;
  onLoan: number; // of those, in work that runs on a loan
}

/** What each group holds, largest first. */
export function holdingsOf(nodes: Node[]): Holding[] {
  const holdings = new Map<string, Holding>();
  for (const { group, gpus, on_loan, phase } of nodes.flatMap((node) => node.occupants)) {
    if (phase === "claiming" || gpus === 0) continue;
    const holding = holdings.get(group) ?? { group, gpus: 0, onLoan: 0 };
    holding.gpus += gpus;
    if (on_loan) holding.onLoan += gpus;
    holdings.set(group, holding);
  }
  return [...holdings.values()].sort((a, b) => b.gpus - a.gpus || a.group.localeCompare(b.group));
}

export const totalOf = (pool: Pool, key: "total" | "used" | "free") =>
  sum((pool.models ?? []).map((stock) => stock[key]));
