import { useTranslation } from "react-i18next";
import type { Schema } from "@/api";
import { useFormat } from "@/format";
import { usePalette } from "@/theme/colors";
import { Chart } from "@/ui/Chart";
import { type Report, type Usage, useRowName } from "./usage";

const mostSeries = 8;

/** Every day or month since the first with any use. The server leaves out those with none. */
function stepsOf({ periods = [], until }: Report, per: Schema<"UsageStep">) {
  const rowsAt = new Map(periods.map(({ from, rows }) => [Date.parse(from), rows]));
  const steps = [];
  for (const at = new Date(periods[0]?.from ?? until); at < new Date(until);) {
    steps.push({ time: at.getTime(), rows: rowsAt.get(at.getTime()) ?? [] });
    if (per === "day") at.setUTCDate(at.getUTCDate() + 1);
    else at.setUTCMonth(at.getUTCMonth() + 1);
  }
  return steps;
}

export default function UsageChart({ report, per }: { report: Report; per: Schema<"UsageStep"> }) {
  const { t } = useTranslation("usage");
  const f = useFormat();
  const palette = usePalette();
  const nameOf = useRowName(report.by);
  const steps = stepsOf(report, per);
  const names = (report.rows ?? []).filter((row) => row.gpu_hours > 0).map((row) => row.name);
  const named = names.slice(0, mostSeries);

  const tierColors: Record<string, string> = {
    guaranteed: palette.accent,
    borrowed: palette.loan,
    spot: palette.slot(7),
    on_demand: palette.info,
  };
  const colorOf = (name: string, rank: number) =>
    report.by === "group"
      ? palette.group(name)
      : report.by === "tier"
        ? tierColors[name]
        : palette.slot(rank);
  const bars = (name: string, color: string | undefined, counts: (row: Usage) => boolean) => ({
    type: "bar",
    stack: "hours",
    name,
    color,
    barMaxWidth: 72,
    emphasis: { disabled: true },
    data: steps.map(({ rows }) => rows.filter(counts).reduce((sum, row) => sum + row.gpu_hours, 0)),
  });
  const series = named.map((name, rank) =>
    bars(nameOf(name), colorOf(name, rank), (row) => row.name === name),
  );
  if (names.length > named.length) {
    series.push(bars(t("others"), palette.lineStrong, (row) => !named.includes(row.name)));
  }

  const option = {
    grid: {
      left: 0,
      right: 8,
      top: 12,
      bottom: series.length > 4 ? 76 : 52,
      outerBoundsMode: "same",
    },
    legend: { bottom: 0, itemWidth: 12, itemHeight: 10, icon: "roundRect" },
    tooltip: { trigger: "axis", valueFormatter: f.rounded },
    xAxis: {
      type: "category",
      data: steps.map(({ time }) => (per === "day" ? f.utcDay : f.utcMonth)(time)),
      splitLine: { show: false },
    },
    yAxis: { type: "value", axisLabel: { formatter: f.number } },
    series,
  };
  return (
    <Chart
      height={300}
      option={option}
      label={t("chartLabel", { hours: f.rounded(report.total.gpu_hours) })}
    />
  );
}
