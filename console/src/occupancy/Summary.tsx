import { SimpleGrid, Stack } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/format";
import { groupColor } from "@/theme/colors";
import { Section, Stat } from "@/ui";
import { ModelStock } from "./ModelStock";
import { holdingsOf, isIdle, type Node, type Pool, totalOf } from "./picture";
import { type Share, ShareBar } from "./ShareBar";

const mostGroupsNamed = 8;

export function Summary({ pool, nodes }: { pool: Pool; nodes: Node[] }) {
  const { t } = useTranslation("occupancy");
  const f = useFormat();
  const [total, used, free] = [
    totalOf(pool, "total"),
    totalOf(pool, "used"),
    totalOf(pool, "free"),
  ];
  const named = holdingsOf(nodes).slice(0, mostGroupsNamed);
  const cards = nodes.flatMap((node) => node.cards);
  const held = nodes
    .filter(({ occupants }) => occupants.some(({ phase }) => phase === "claiming"))
    .flatMap((node) => node.cards)
    .flatMap(({ slices }) => slices)
    .reduce(
      (sum, { occupant, part }) =>
        sum + (occupant.phase === "claiming" ? Math.min(part, occupant.gpus) : 0),
      0,
    );
  const shares: Share[] = [
    ...named.flatMap(({ group, gpus, onLoan }): Share[] => [
      { label: group, gpus: gpus - onLoan, color: groupColor(group) },
      { label: t("groupOnLoan", { group }), gpus: onLoan, color: groupColor(group), fill: "loan" },
    ]),
    {
      label: t("otherGroups"),
      gpus: named.reduce((rest, { gpus }) => rest - gpus, used),
      color: "var(--neutral)",
    },
    { label: t("marks.held"), gpus: held, fill: "held" },
    { label: t("marks.free"), gpus: free, fill: "free" },
    { label: t("unavailable"), gpus: total - used - free - held, color: "var(--danger)" },
  ];

  const uses = cards.filter(({ taken, busy }) => taken > 0 && busy !== undefined);
  const meanUse = uses.reduce((sum, { busy = 0 }) => sum + busy, 0) / uses.length;

  const { zone, spot_price, on_demand_price, on_demand_stock } = pool;
  const prices = {
    spot: f.number(spot_price),
    onDemand: f.number(on_demand_price),
    stock: f.gpus(on_demand_stock),
  };
  const about = [
    zone && t("zone", { zone }),
    spot_price + on_demand_price > 0 && t("prices", prices),
  ]
    .filter(Boolean)
    .join(" · ");

  return (
    <Section title={t("whoHolds")} description={about}>
      <Stack gap="md">
        <SimpleGrid cols={{ base: 2, sm: 4 }}>
          <Stat
            label={t("allocated")}
            value={f.number(used)}
            hint={t("ofTotal", { total: f.gpus(total) })}
          />
          <Stat
            label={t("marks.free")}
            value={f.number(free)}
            hint={t("onNodes", { count: nodes.filter((node) => node.view.free > 0).length })}
          />
          <Stat
            label={t("largest")}
            value={f.number(pool.largest_worker)}
            hint={t("largestHint")}
          />
          <Stat
            label={t("marks.measured")}
            value={uses.length > 0 ? f.percent(meanUse) : "–"}
            hint={
              uses.length > 0
                ? t("idleCards", { count: cards.filter(isIdle).length })
                : t("notMeasured")
            }
          />
        </SimpleGrid>
        <ShareBar shares={shares} />
        <ModelStock pool={pool} />
      </Stack>
    </Section>
  );
}
