import { Button, Group, Select } from "@mantine/core";
import { Layers, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useCluster, useList } from "@/api";
import { DataTable, Empty, Page, Section, useUrlParam, useWords } from "@/ui";
import { useWorkloadColumns } from "./columns";
import { LaunchButton, useWhose } from "./listing";
import { deployedKinds } from "./workload";

const states = [
  "waiting",
  "starting",
  "running",
  "stopping",
  "succeeded",
  "failed",
  "cancelled",
] as const;
const launchedKinds = ["job", "workspace", "service"] as const;

/** A filter that a link from another page has set. */
function LinkedFilter({ name, label }: { name: string; label: string }) {
  const word = useWords();
  const [value, set] = useUrlParam(name);
  return (
    value && (
      <Button
        variant="default"
        rightSection={<X size={14} aria-label={word("remove")} />}
        onClick={() => set(null)}
      >
        {label}: {value}
      </Button>
    )
  );
}

export default function WorkloadsPage() {
  const { t } = useTranslation("workloads");
  const word = useWords();
  const columns = useWorkloadColumns();
  const cluster = useCluster();
  const kinds = [...launchedKinds, ...(cluster ? deployedKinds : [])];
  const { user, control } = useWhose();
  const [state, setState] = useUrlParam("state", "all");
  const [kind, setKind] = useUrlParam("kind", "all");
  const [project] = useUrlParam("project");
  const [group] = useUrlParam("group");
  const [pool] = useUrlParam("pool");
  const [array] = useUrlParam("array");
  const workloads = useList("/api/v1/workloads", {
    query: {
      newest_first: true,
      all: state !== "live",
      state: states.find((each) => each === state),
      kind: kinds.find((each) => each === kind),
      user,
      project: project || undefined,
      group: group || undefined,
      pool: pool || undefined,
      array: Number(array) || undefined,
    },
  });
  return (
    <Page
      title={word("nav.workloads")}
      description={t(cluster ? "list.aboutOnCluster" : "list.about")}
      actions={<LaunchButton kind="job" />}
    >
      <Group gap="xs">
        {control}
        <Select
          aria-label={word("state")}
          w={170}
          value={state}
          onChange={setState}
          data={[
            { value: "all", label: t("list.anyState") },
            { value: "live", label: t("list.live") },
            ...states.map((value) => ({ value, label: word(`states.${value}`) })),
          ]}
        />
        <Select
          aria-label={word("kind")}
          w={170}
          value={kind}
          onChange={setKind}
          data={[
            { value: "all", label: t("list.anyKind") },
            ...kinds.map((value) => ({ value, label: word(`kinds.${value}`) })),
          ]}
        />
        {(["user", "project", "group", "pool"] as const).map((name) => (
          <LinkedFilter key={name} name={name} label={word(name)} />
        ))}
        <LinkedFilter name="array" label={t("tabs.array")} />
      </Group>
      <Section flush>
        <DataTable
          label={word("nav.workloads")}
          query={workloads}
          rowKey={({ id }) => id}
          columns={[
            columns.name,
            columns.state,
            columns.user,
            columns.place,
            columns.size,
            columns.since,
          ]}
          empty={<Empty icon={Layers} title={t("list.empty")} hint={t("list.emptyHint")} />}
        />
      </Section>
    </Page>
  );
}
