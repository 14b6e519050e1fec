import { Button, Center, Text } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useSearchParams } from "react-router";
import { useFormat } from "@/format";
import { type Column, DataTable, GroupName, TextLink, useWords } from "@/ui";
import { type Report, tiers, type Usage, useRowName } from "./usage";

const step = 50;
/** What a row is broken down by, once it is chosen. */
const finer = { group: "project", project: "user", user: "tier" };

export function UsageTable({ report: { by, rows = [] } }: { report: Report }) {
  const { t } = useTranslation("usage");
  const word = useWords();
  const f = useFormat();
  const nameOf = useRowName(by);
  const [params] = useSearchParams();
  const [shown, setShown] = useState(step);

  function label({ name }: Usage) {
    if (by === "tier" || !name) return nameOf(name);
    const narrowed = new URLSearchParams({
      ...Object.fromEntries(params),
      [by]: name,
      by: finer[by],
    });
    return (
      <TextLink to={`/usage?${narrowed}`}>
        {by === "group" ? <GroupName name={name} /> : name}
      </TextLink>
    );
  }

  function figure(
    title: string,
    key: Exclude<keyof Usage, "name">,
    format: (value: number) => string,
    wide = true,
  ): Column<Usage> {
    const cell = ({ [key]: value }: Usage) => (
      <Text span inherit c={value ? undefined : "dimmed"}>
        {value === undefined ? "–" : format(value)}
      </Text>
    );
    return { title, cell, numeric: true, wide };
  }

  const hasAny = (key: keyof Usage) => rows.some((row) => row[key]);
  const columns = [
    { title: by === "tier" ? t("tier") : word(by), cell: label },
    figure(t("gpuHours"), "gpu_hours", f.rounded, false),
    ...(by === "tier" ? [] : tiers.map((tier) => figure(t(`tiers.${tier}`), tier, f.rounded))),
    hasAny("of_min") && figure(t("ofMin"), "of_min", (value) => f.finePercent(value / 100)),
    figure(t("cpuHours"), "cpu_hours", f.rounded),
    hasAny("storage_gib_hours") && figure(t("gibHours"), "storage_gib_hours", f.rounded),
    figure(t("cost"), "cost", f.cost, false),
    figure(t("meanWait"), "mean_wait", f.roughDuration),
  ];
  return (
    <>
      <DataTable
        label={t("table")}
        rows={rows.slice(0, shown)}
        rowKey={({ name }) => name}
        columns={columns.filter((column) => column !== false)}
      />
      {rows.length > shown && (
        <Center p="sm">
          <Button variant="default" onClick={() => setShown(shown + step)}>
            {word("loadMore")}
          </Button>
        </Center>
      )}
    </>
  );
}
