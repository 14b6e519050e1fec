import { Group, Pagination, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/format";
import cells from "@/occupancy/Cells.module.css";
import { nameOf } from "@/occupancy/picture";
import { WorkloadName } from "@/occupancy/WorkloadName";
import { useCan, useMe } from "@/session";
import { DataTable, GroupName, Section, Tag, useWords, When } from "@/ui";
import { useForecasts, useStartText } from "./forecasts";
import { type Entry, type Lane, type LaneName, type Lanes, pageSize } from "./lanes";
import { MoveButton } from "./MoveButton";
import { Reason } from "./Reason";

interface Props {
  name: LaneName;
  lane: Lane;
  lanes: Lanes;
  searching: boolean;
  page: number;
  onPage: (page: number) => void;
}

function Under({ children, onPhone }: { children: ReactNode; onPhone?: boolean }) {
  return (
    <div className={onPhone ? `${cells.under} mantine-hidden-from-sm` : cells.under}>
      {children}
    </div>
  );
}

export function LaneSection({ name, lane, lanes, searching, page, onPage }: Props) {
  const { t } = useTranslation("queue");
  const word = useWords();
  const f = useFormat();
  const me = useMe();
  const can = useCan();
  const movable = ({ tier, rule, user, group, project }: Entry) =>
    // Spot never enters the express lane, and a claimant has left the queue in all but name.
    tier === "quota" &&
    rule !== "victims_leaving" &&
    can("workloads.promote", {
      pool: lanes.pool,
      group,
      project,
      owner: user === me.name ? user : undefined,
    });
  const forecasts = useForecasts(lane.entries.length > 0);
  const startText = useStartText();
  const startOf = (entry: Entry) => forecasts.data?.starts?.[entry.workload];
  const pages = Math.ceil(lane.total / pageSize);
  const workload = (entry: Entry) => {
    const start = startOf(entry);
    return (
      <>
        <WorkloadName id={entry.workload} name={nameOf(lanes, entry.workload)} kind={entry.kind} />
        <div className={`${cells.under} mantine-visible-from-sm`}>
          {t("entered")} <When time={entry.entered} />
        </div>
        <Under onPhone>
          {entry.user} · {t(`rules.${entry.rule}`)}
        </Under>
        {start && <Under onPhone>{t("start.is", { time: startText(start) })}</Under>}
      </>
    );
  };
  const likelyStart = (entry: Entry) => {
    const start = startOf(entry);
    if (!start) return <Under>{forecasts.isError ? t("start.failed") : "…"}</Under>;
    return (
      <>
        {startText(start)}
        {start.doubt && <Under>{t(`start.briefly.${start.doubt}`)}</Under>}
      </>
    );
  };
  const owner = ({ user, project }: Entry) => (
    <>
      <div className={cells.beside}>
        {user}
        {user === me.name && <Tag tone="info">{t("you")}</Tag>}
      </div>
      <Under>{project}</Under>
    </>
  );
  const size = ({ gpus, models = [] }: Entry) => (
    <>
      {f.number(gpus)}
      {gpus > 0 && <Under>{models.join(", ") || t("anyModel")}</Under>}
    </>
  );
  const reason = ({ rule, tier, queue }: Entry) => (
    <Reason rule={rule}>
      {t(`rules.${rule}`)}
      <Under>
        {[tier !== "quota" && word(`tiers.${tier}`), queue !== "default" && queue]
          .filter(Boolean)
          .join(" · ")}
      </Under>
    </Reason>
  );
  return (
    <Section
      flush
      title={t(`${name}.title`)}
      description={t(`${name}.about`)}
      actions={
        <Tag tone={name === "express" && lane.total > 0 ? "info" : "neutral"}>
          {t("waiting", { count: lane.total })}
        </Tag>
      }
    >
      <DataTable
        label={t(`${name}.title`)}
        rows={lane.entries}
        rowKey={(entry) => entry.workload}
        empty={
          <Text c="dimmed" size="sm" px="var(--gutter)" pt={4} pb="md">
            {searching ? t("noMatch") : t(`${name}.empty`)}
          </Text>
        }
        columns={[
          { title: t("position"), cell: (entry) => f.number(entry.position), numeric: true },
          { title: t("workload"), cell: workload },
          { title: word("gpus"), cell: size, numeric: true },
          { title: word("user"), cell: owner, wide: true },
          { title: word("group"), cell: (entry) => <GroupName name={entry.group} />, wide: true },
          { title: t("waitsFor"), cell: reason, wide: true },
          {
            title: t("start.title"),
            // Its room is kept, so that the table stays still when the forecasts come.
            cell: (entry) => <div style={{ minWidth: "6.75rem" }}>{likelyStart(entry)}</div>,
            wide: true,
          },
          {
            title: word("actions"),
            actions: true,
            cell: (entry) =>
              movable(entry) && (
                <MoveButton entry={entry} name={nameOf(lanes, entry.workload)} lane={name} />
              ),
          },
        ]}
      />
      {(pages > 1 || page > 1) && (
        <Group justify="center" p="md">
          <Pagination
            total={pages}
            value={page}
            onChange={onPage}
            size="sm"
            getControlProps={(to) => ({ "aria-label": t(to === "next" ? "next" : "previous") })}
          />
        </Group>
      )}
    </Section>
  );
}
