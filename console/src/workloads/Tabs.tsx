import { lazy, Suspense } from "react";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";
import { useGet } from "@/api";
import { useCan } from "@/session";
import { Loaded, Loading, PageTabs, Section } from "@/ui";
import { ArrayTasks } from "./ArrayTasks";
import { Log } from "./log/Log";
import { Output } from "./Output";
import { Overview } from "./Overview";
import { CodeBlock } from "./parts";
import type { Workload } from "./workload";

function Script({ workload: { id, script_name = "" } }: { workload: Workload }) {
  const script = useGet("/api/v1/workloads/{id}/script", { path: { id } });
  return (
    <Section title={script_name}>
      <Loaded query={script}>{(text) => <CodeBlock label={script_name}>{text}</CodeBlock>}</Loaded>
    </Section>
  );
}

const views = {
  overview: Overview,
  log: Log,
  terminal: lazy(() => import("./terminal/Terminal")),
  output: Output,
  script: Script,
  array: ArrayTasks,
};

export function Tabs({ base, workload }: { base: string; workload: Workload }) {
  const { t } = useTranslation("workloads");
  const can = useCan();
  const { tab } = useParams();
  const names: (keyof typeof views)[] = ["overview"];
  if (workload.kind !== "claim") names.push("log", "terminal"); // it runs nothing itself
  if (workload.kind === "job" && workload.attempts > 0) names.push("output");
  if (workload.script_name && can("workloads.manage", { workload: workload.id }))
    names.push("script");
  if (workload.array) names.push("array");
  const shown = names.find((name) => name === tab) ?? "overview";
  const View = views[shown];
  return (
    <>
      {names.length > 1 && (
        <PageTabs
          base={base}
          value={shown}
          tabs={names.map((value) => ({ value, label: t(`tabs.${value}`) }))}
        />
      )}
      <Suspense fallback={<Loading />}>
        <View key={workload.id} workload={workload} />
      </Suspense>
    </>
  );
}
