import { Stack } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { useGet } from "@/api";
import { ScratchSection } from "@/scratch/ScratchSection";
import { Loaded, Notice, Section } from "@/ui";
import { ArchiveState } from "./ArchiveState";
import { Details } from "./Details";
import { Eviction } from "./Eviction";
import { Length } from "./Length";
import { CodeBlock, Columns, ScriptNotes } from "./parts";
import { Timeline } from "./Timeline";
import { commandLine } from "./typed";
import { isDeployed, type Workload } from "./workload";

export function Overview({ workload }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  const { id, kind, command = [], script_name, length } = workload;
  const attempts = useGet("/api/v1/workloads/{id}/attempts", { path: { id } });
  return (
    <Columns>
      <Stack gap="lg">
        <ScriptNotes notes={workload.notes} />
        {isDeployed(kind) && <Notice>{t(`deployed.${kind}`)}</Notice>}
        <Eviction workload={workload} attempts={attempts.data ?? []} />
        {workload.scratch && <ScratchSection scratch={workload.scratch} />}
        {command.length > 0 && kind !== "workspace" && !script_name && (
          <Section title={t("command")}>
            <CodeBlock label={t("command")}>{commandLine(command)}</CodeBlock>
          </Section>
        )}
        <Section title={t("timeline.title")}>
          <Loaded query={attempts}>
            {(all) => <Timeline workload={workload} attempts={all} />}
          </Loaded>
        </Section>
        <ArchiveState workload={workload} />
        {length && <Length workload={workload} length={length} />}
      </Stack>
      <Details workload={workload} />
    </Columns>
  );
}
