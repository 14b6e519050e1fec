// What the lists of workloads, workspaces and services have in common.

import { Button, SegmentedControl } from "@mantine/core";
import { Plus } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useSearchParams } from "react-router";
import { useMe } from "@/session";
import { useUrlParam } from "@/ui";
import type { LaunchedKind } from "./workload";

export function LaunchButton({ kind }: { kind: LaunchedKind }) {
  const { t } = useTranslation("workloads");
  return (
    <Button component={Link} to={`/launch/${kind}`} leftSection={<Plus size={16} />}>
      {t(`new.${kind}`)}
    </Button>
  );
}

/** One's own work comes first, unless a link names a project or the like. */
export function useWhose() {
  const { t } = useTranslation("workloads");
  const me = useMe();
  const [params] = useSearchParams();
  const named = ["project", "group", "pool", "user"].some((key) => params.has(key));
  const [whose, setWhose] = useUrlParam("whose", named ? "all" : "mine");
  const data = [
    { value: "mine", label: t("list.mine") },
    { value: "all", label: t("list.everyone") },
  ];
  return {
    user: whose === "mine" ? me.name : (params.get("user") ?? undefined),
    control: (
      <SegmentedControl
        aria-label={t("list.whose")}
        data={data}
        value={whose}
        onChange={setWhose}
      />
    ),
  };
}
