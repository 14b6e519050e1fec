// What can be done about a file system that will not end by itself.

import { Button, Group, Text } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import { call, useAction } from "@/api";
import { useCan } from "@/session";
import { useConfirm } from "@/ui";
import { Verdict } from "@/workloads/parts";
import { type FileSystem, type Holder, useJobName } from "./scratch";

interface Props {
  scratch: Holder;
  size?: "xs";
}

export function ReleaseButton({ scratch, size }: Props) {
  const { t } = useTranslation("scratch");
  const confirm = useConfirm();
  const job = useJobName()(scratch);
  const path = { scratch: scratch.id };
  const release = () =>
    confirm({
      title: t("release.title", { job }),
      body: t(scratch.phase === "kept" ? "release.body" : "release.lostBody"),
      label: t("release.confirm"),
      danger: true,
      action: () => call("post", "/api/v1/scratch/file-systems/{scratch}/release", { path }),
      success: t("release.done"),
    });
  return (
    <Button size={size} variant="default" onClick={release}>
      {t("release.label")}
    </Button>
  );
}

export function KeptActions({ scratch, size }: Props) {
  const { t } = useTranslation("scratch");
  const can = useCan();
  const { id, workload, user } = scratch;
  const retry = useAction(
    () => call("post", "/api/v1/scratch/file-systems/{scratch}/retry", { path: { scratch: id } }),
    { success: t("kept.retrying") },
  );
  if (!can("scratch.steer", workload === undefined ? { owner: user } : { workload })) return null;
  return (
    <Group gap="xs">
      <Button size={size} loading={retry.isPending} onClick={() => retry.mutate()}>
        {t("kept.retry")}
      </Button>
      <ReleaseButton scratch={scratch} size={size} />
    </Group>
  );
}

export function KeptNotice({ scratch }: { scratch: FileSystem | undefined }) {
  const { t } = useTranslation("scratch");
  if (scratch?.phase !== "kept") return null;
  return (
    <Verdict tone="danger" icon={TriangleAlert} title={t("kept.title")} reason={scratch.failure}>
      <Group justify="space-between">
        <Text flex="1 1 18rem">{t("kept.body")}</Text>
        <KeptActions scratch={scratch} />
      </Group>
    </Verdict>
  );
}
