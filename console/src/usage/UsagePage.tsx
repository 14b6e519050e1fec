import { Button, SimpleGrid, Skeleton } from "@mantine/core";
import { ChartColumn, Download } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useTranslation } from "react-i18next";
import { open, type Schema, useAction, useGet } from "@/api";
import { useFormat } from "@/format";
import { Empty, Loaded, Page, saveFile, Section, SimulatedTag, Stat } from "@/ui";
import { Allowances } from "./Allowances";
import { everyMs, type Report } from "./usage";
import { UsageTable } from "./UsageTable";
import { useQuestion } from "./useQuestion";

const UsageChart = lazy(() => import("./UsageChart"));

function Totals({ report: { total, utilisation, spread } }: { report: Report }) {
  const { t } = useTranslation("usage");
  const f = useFormat();
  return (
    <SimpleGrid minColWidth="min(9rem, 45%)" autoFlow="auto-fit">
      <Stat label={t("gpuHours")} value={f.rounded(total.gpu_hours)} />
      <Stat label={t("cost")} value={f.cost(total.cost)} hint={t("costHint")} />
      {total.mean_wait !== undefined && (
        <Stat
          label={t("meanWait")}
          value={f.roughDuration(total.mean_wait)}
          hint={t("starts", { starts: f.number(total.starts) })}
        />
      )}
      {utilisation !== undefined && (
        <Stat
          label={t("utilisation")}
          value={f.finePercent(utilisation / 100)}
          hint={t("utilisationHint")}
        />
      )}
      {spread !== undefined && (
        <Stat label={t("spread")} value={f.finePercent(spread / 100)} hint={t("spreadHint")} />
      )}
    </SimpleGrid>
  );
}

function Findings({ report, per }: { report: Report; per: Schema<"UsageStep"> }) {
  const { t } = useTranslation("usage");
  const f = useFormat();
  if (!report.rows?.length) {
    return (
      <Section>
        <Empty icon={ChartColumn} title={t("none")} hint={t("noneHint")} />
      </Section>
    );
  }
  const days = { from: f.utcDate(report.from), until: f.utcDate(Date.parse(report.until) - 1) };
  return (
    <>
      <Section title={t("total")} description={t("days", days)}>
        <Totals report={report} />
      </Section>
      {report.total.gpu_hours > 0 && (
        <Section title={t(`charts.${per}`)}>
          <Suspense fallback={<Skeleton height={300} aria-busy />}>
            <UsageChart report={report} per={per} />
          </Suspense>
        </Section>
      )}
      <Section flush title={t("table")}>
        <UsageTable report={report} />
      </Section>
    </>
  );
}

export default function UsagePage() {
  const { t } = useTranslation("usage");
  const { query, controls } = useQuestion();
  const usage = useGet("/api/v1/usage", { query }, { keepPrevious: true, everyMs });
  // The last report stays until the next has come, and so must its step.
  const [per, setPer] = useState(query.per);
  if (per !== query.per && !usage.isPlaceholderData) setPer(query.per);
  const download = useAction(async () => {
    // As bytes, since text would lose the mark by which a spreadsheet knows UTF-8.
    saveFile("usage.csv", await (await open("get", "/api/v1/usage.csv", { query })).blob());
  });
  return (
    <Page
      title={t("title")}
      description={t("about")}
      badges={usage.data?.simulated && <SimulatedTag />}
      actions={
        <Button
          variant="default"
          leftSection={<Download size={16} />}
          loading={download.isPending}
          onClick={() => download.mutate()}
        >
          {t("download")}
        </Button>
      }
    >
      {controls}
      <Loaded query={usage}>{(report) => <Findings report={report} per={per} />}</Loaded>
      <Allowances />
    </Page>
  );
}
