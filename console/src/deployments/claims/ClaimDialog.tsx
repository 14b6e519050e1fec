import { MultiSelect, Select, SimpleGrid, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { call, useCluster, useGet } from "@/api";
import { FormDialog, useApiForm, useWords } from "@/ui";
import { MemoryInput } from "@/workloads/MemoryInput";
import { amountOf, memoryOf } from "@/workloads/typed";

interface Props {
  project: string;
  onClose: () => void;
  onMade?: (name: string) => void;
}

export function ClaimDialog({ project, onClose, onMade }: Props) {
  const { t } = useTranslation(["deployments", "workloads"]);
  const word = useWords();
  const path = { project };
  const classes = useCluster()?.device_classes ?? [];
  const pools = useGet("/api/v1/projects/{project}/offer", { path }).data?.pools ?? [];
  const models = new Set(pools.flatMap((pool) => pool.models?.map(({ model }) => model) ?? []));
  const form = useApiForm({
    initialValues: { name: "", gpus: "1", gpu_memory: "", device_class: "", models: [] },
    mentions: {
      name: /\bname\b|already has a claim/,
      gpus: /\bGPUs?\b(?! memory| models?)|\bgpus\b/,
      gpu_memory: /\bGPU memory\b|\bgpu_memory\b/,
      models: /\bmodels?\b/,
    },
    submit: (typed) =>
      call("post", "/api/v1/projects/{project}/claims", {
        path,
        body: {
          name: typed.name.trim(),
          gpus: amountOf(typed.gpus) ?? 0,
          gpu_memory: memoryOf(typed.gpu_memory),
          device_class: typed.device_class || undefined,
          models: typed.models,
        },
      }),
    done({ name }) {
      onMade?.(name);
      onClose();
    },
  });
  return (
    <FormDialog form={form} title={t("claims.add")} submitLabel={word("create")} onClose={onClose}>
      <TextInput label={word("name")} required data-autofocus {...form.getInputProps("name")} />
      <SimpleGrid cols={2}>
        <TextInput
          label={word("gpus")}
          description={t("claims.gpusHint")}
          required
          inputMode="decimal"
          {...form.getInputProps("gpus")}
        />
        <MemoryInput
          label={t("workloads:gpuMemory")}
          description={t("claims.memoryHint")}
          {...form.getInputProps("gpu_memory")}
        />
      </SimpleGrid>
      <MultiSelect
        label={word("model")}
        placeholder={form.values.models.length > 0 ? undefined : t("any")}
        data={[...models]}
        hidePickedOptions
        {...form.getInputProps("models")}
      />
      <Select
        label={word("deviceClass")}
        data={[{ value: "", label: t("any") }, ...classes]}
        {...form.getInputProps("device_class")}
      />
    </FormDialog>
  );
}
