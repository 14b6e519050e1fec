// What can be done about a file system that will not end by itself.

import { Button, Group, Text, TextInput } from "@mantine/core";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { call, useAction } from "@/api";
import { useCan, useMe } from "@/session";
import { FormDialog, useApiForm, useConfirm } from "@/ui";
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

function SalvageDialog({ scratch, onClose }: { scratch: Holder; onClose: () => void }) {
  const { t } = useTranslation("scratch");
  const job = useJobName()(scratch);
  const form = useApiForm({
    initialValues: { to: "" },
    submit: ({ to }) =>
      call("post", "/api/v1/scratch/file-systems/{scratch}/salvage", {
        path: { scratch: scratch.id },
        body: { to: to.trim() },
      }),
    mentions: { to: /folder|volume|path/ },
    success: t("salvage.begun"),
    done: onClose,
  });
  return (
    <FormDialog
      form={form}
      title={t("salvage.title", { job })}
      submitLabel={t("salvage.confirm")}
      onClose={onClose}
    >
      <Text>{t("salvage.body", { user: scratch.user })}</Text>
      <TextInput
        label={t("salvage.to")}
        description={t(scratch.workload === undefined ? "salvage.hostHint" : "salvage.volumeHint")}
        required
        autoCapitalize="off"
        spellCheck={false}
        data-autofocus
        {...form.getInputProps("to")}
      />
    </FormDialog>
  );
}

export function KeptActions({ scratch, size }: Props) {
  const { t } = useTranslation("scratch");
  const can = useCan();
  const me = useMe();
  const [salvaging, setSalvaging] = useState(false);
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
      {(user === me.name || can("scratch.manage")) && (
        <Button size={size} variant="default" onClick={() => setSalvaging(true)}>
          {t("salvage.label")}
        </Button>
      )}
      <ReleaseButton scratch={scratch} size={size} />
      {salvaging && <SalvageDialog scratch={scratch} onClose={() => setSalvaging(false)} />}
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
