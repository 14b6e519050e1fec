import { Button, SimpleGrid, Text, TextInput } from "@mantine/core";
import { Scaling } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { Schema, Sent } from "@/api";
import { FormDialog, useApiForm, useWords } from "@/ui";
import { MemoryInput } from "./MemoryInput";
import { amountOf, countOf, memoryOf, inGibibytes } from "./typed";
import type { LaunchedKind } from "./workload";

interface Resizable {
  kind: LaunchedKind;
  size: Schema<"Size">;
  resize: (size: Sent<Schema<"Size">>) => Promise<unknown>;
}

function ResizeDialog({ kind, size, resize, onClose }: Resizable & { onClose: () => void }) {
  const { t } = useTranslation("workloads");
  const word = useWords();
  // CPU and memory are sent only if typed, so that those left to default follow the GPUs.
  const form = useApiForm({
    initialValues: {
      gpus: String(size.gpus ?? 0),
      workers: String(size.workers ?? 1),
      cpus: "",
      memory: "",
      gpu_memory: "",
    },
    mentions: { gpus: /\bGPUs?\b(?! memory)|\bgpus\b/, cpus: /\bCPUs?\b|\bcpus\b/ },
    submit: (typed) =>
      resize({
        workers: kind === "job" ? countOf(typed.workers) : undefined,
        gpus: amountOf(typed.gpus),
        cpus: amountOf(typed.cpus),
        memory: memoryOf(typed.memory),
        gpu_memory: memoryOf(typed.gpu_memory),
      }),
    success: t("resize.done"),
    done: onClose,
  });
  return (
    <FormDialog
      form={form}
      title={t("resize.title")}
      submitLabel={t("resize.title")}
      onClose={onClose}
    >
      <Text c="dimmed">{t(`resize.${kind}`)}</Text>
      <SimpleGrid cols={2}>
        <TextInput
          label={word("gpus")}
          inputMode="decimal"
          data-autofocus
          {...form.getInputProps("gpus")}
        />
        <MemoryInput
          label={t("gpuMemory")}
          placeholder={inGibibytes(size.gpu_memory)}
          {...form.getInputProps("gpu_memory")}
        />
        <TextInput
          label={word("cpus")}
          inputMode="decimal"
          placeholder={size.cpus?.toString()}
          {...form.getInputProps("cpus")}
        />
        <MemoryInput
          label={word("memory")}
          placeholder={inGibibytes(size.memory)}
          {...form.getInputProps("memory")}
        />
        {kind === "job" && (
          <TextInput label={t("workers")} inputMode="numeric" {...form.getInputProps("workers")} />
        )}
      </SimpleGrid>
    </FormDialog>
  );
}

export function ResizeButton(resizable: Resizable) {
  const { t } = useTranslation("workloads");
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" leftSection={<Scaling size={15} />} onClick={() => setOpen(true)}>
        {t("resize.title")}
      </Button>
      {open && <ResizeDialog {...resizable} onClose={() => setOpen(false)} />}
    </>
  );
}
