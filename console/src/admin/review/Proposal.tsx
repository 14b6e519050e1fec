import { Button, SimpleGrid, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { call, type Schema } from "@/api";
import { useFormat } from "@/format";
import { useCan } from "@/session";
import { type Column, DataTable, GroupName, Section, Stat, Tag, useConfirm, useWords } from "@/ui";
import { Cell, Quiet } from "../Cell";

type Min = Schema<"ProposedMin">;
type Figures = Pick<Schema<"Report">, "mean_wait" | "guaranteed_share" | "finished">;

interface ShiftProps {
  from: number | undefined;
  to: number | undefined;
  format: (value: number) => string;
  /** The way in which it is a gain, if either is. */
  better?: "more" | "less";
}

/** A figure as it is today, and as it would be. */
function Shift({ from, to, format, better }: ShiftProps) {
  const [before, after] = [from, to].map((value) => (value === undefined ? "–" : format(value)));
  if (before === after) return after;
  const gains =
    better && from !== undefined && to !== undefined
      ? to > from === (better === "more")
      : undefined;
  const color = gains === undefined ? undefined : gains ? "var(--success)" : "var(--danger)";
  return (
    <span style={{ whiteSpace: `${before}${after}`.length > 10 ? "normal" : "nowrap" }}>
      <Text span inherit c="dimmed" fw={400} style={{ whiteSpace: "nowrap" }}>
        {before} →
      </Text>{" "}
      <Text span inherit c={color} fw={600} style={{ whiteSpace: "nowrap" }}>
        {after}
      </Text>
    </span>
  );
}

function ApplyButton({ mins }: { mins: Min[] }) {
  const { t } = useTranslation("admin");
  const word = useWords();
  const confirm = useConfirm();
  const changed = mins.filter(({ today, proposed }) => today !== proposed).length;
  const ask = () =>
    confirm({
      title: t("review.applyQuestion"),
      body: t("review.applyHint", { changed }),
      label: word("apply"),
      action: () => call("post", "/api/v1/review/apply"),
      success: t("review.applyDone"),
    });
  return <Button onClick={ask}>{word("apply")}</Button>;
}

export function Proposal({ proposal }: { proposal: Schema<"Proposal"> }) {
  const { t } = useTranslation("admin");
  const word = useWords();
  const f = useFormat();
  const can = useCan();
  const { mins = [], today, proposed, made_at, applied_at, applied_by } = proposal;
  const percent = (value: number) => f.percent(value / 100);
  const effects = {
    mean_wait: { format: f.roughDuration, better: "less" },
    guaranteed_share: { format: percent, better: "more" },
    finished: { format: f.number, better: "more" },
  } as const;
  const effect = (key: keyof Figures, before?: Figures, after?: Figures) => (
    <Shift from={before?.[key]} to={after?.[key]} {...effects[key]} />
  );
  const effectOn = (group: string, key: keyof Figures) =>
    effect(
      key,
      ...[today, proposed].map(({ groups }) => groups?.find((one) => one.group === group)),
    );
  const hasPools = new Set(mins.map(({ pool }) => pool)).size > 1;

  const columns: Column<Min>[] = [
    {
      title: word("group"),
      cell: ({ group, pool }) => (
        <Cell under={hasPools && pool}>
          <GroupName name={group} />
        </Cell>
      ),
    },
    ...(["funding", "use", "demand"] as const).map((key) => ({
      title: t(`review.shares.${key}`),
      numeric: true,
      wide: true,
      cell: (min: Min) => percent(min[`${key}_share`]),
    })),
    {
      title: t("review.floor"),
      numeric: true,
      wide: true,
      cell: ({ floor }) => <Quiet>{f.number(floor)}</Quiet>,
    },
    {
      title: word("min"),
      numeric: true,
      cell: (min) => <Shift from={min.today} to={min.proposed} format={f.number} />,
    },
    {
      title: t("review.effects.mean_wait"),
      numeric: true,
      cell: ({ group }) => effectOn(group, "mean_wait"),
    },
    {
      title: t("review.guaranteed"),
      numeric: true,
      wide: true,
      cell: ({ group }) => effectOn(group, "guaranteed_share"),
    },
  ];

  return (
    <>
      <Section
        flush
        title={t("review.proposal")}
        description={
          <>
            {t("review.made", { time: f.dateTime(made_at) })}{" "}
            {applied_at &&
              t(applied_by ? "review.appliedBy" : "review.appliedItself", {
                time: f.dateTime(applied_at),
                user: applied_by ?? "",
              })}
          </>
        }
        actions={
          applied_at ? (
            <Tag tone="success">{t("review.applied")}</Tag>
          ) : (
            can("review.manage") && <ApplyButton mins={mins} />
          )
        }
      >
        <DataTable
          label={t("review.proposal")}
          rows={mins}
          rowKey={({ pool, group }) => `${pool}/${group}`}
          columns={columns}
        />
        <Text c="dimmed" fz={13} px="var(--gutter)" pt="xs" pb="md">
          {t("review.method")}
        </Text>
      </Section>
      <Section title={t("review.replay")} description={t("review.replayHint")}>
        <SimpleGrid minColWidth="12rem" autoFlow="auto-fit">
          {(["mean_wait", "guaranteed_share", "finished"] as const).map((key) => (
            <Stat
              key={key}
              label={t(`review.effects.${key}`)}
              value={effect(key, today, proposed)}
            />
          ))}
        </SimpleGrid>
      </Section>
    </>
  );
}
