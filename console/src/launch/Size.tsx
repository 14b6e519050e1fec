import { Button, Input, MultiSelect, Select, SimpleGrid, Stack, TextInput } from "@mantine/core";
import { useId } from "react";
import { useTranslation } from "react-i18next";
import { useCluster } from "@/api";
import { useFormat } from "@/format";
import { Section, useWords } from "@/ui";
import { MemoryInput } from "@/workloads/MemoryInput";
import { amountOf, inGibibytes } from "@/workloads/typed";
import { runsScript } from "./draft";
import classes from "./Launch.module.css";
import type { Launch } from "./useLaunch";

const fractions: Record<number, string> = { 0.25: "¼", 0.5: "½" };

/** The usual counts, of those that the pool's nodes and the project's caps allow. */
function countsOnOffer({ pool, offer }: Launch): number[] {
  const caps = (offer.quotas ?? []).map(({ cap }) => cap.gpus ?? Infinity);
  const most = Math.min(pool?.largest_node ?? 0, ...caps);
  return [0, ...(pool?.fractions ? [0.25, 0.5] : []), 1, 2, 4, 8, 16].filter(
    (count) => count <= most,
  );
}

function Gpus({ launch }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  const word = useWords();
  const format = useFormat();
  const id = useId();
  const { error, ...input } = launch.input("gpus");
  const fromScript = runsScript(launch.kind, launch.draft);
  return (
    <Input.Wrapper
      id={id}
      label={word("gpus")}
      error={error}
      description={fromScript && t("size.fromScript")}
    >
      <div className={classes.counts}>
        {countsOnOffer(launch).map((count) => (
          <Button
            key={count}
            variant="default"
            aria-label={count ? format.gpus(count) : undefined}
            aria-pressed={amountOf(launch.draft.gpus) === String(count)}
            onClick={() => launch.change({ gpus: String(count) })}
          >
            {count ? (fractions[count] ?? count) : t("size.noGpu")}
          </Button>
        ))}
        <Input
          id={id}
          w={84}
          inputMode="decimal"
          error={Boolean(error)}
          placeholder={String(launch.dryRun.answer?.request?.gpus ?? "")}
          {...input}
        />
      </div>
    </Input.Wrapper>
  );
}

export function Size({ launch }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  const word = useWords();
  const format = useFormat();
  const { kind, pool, draft, input, dryRun } = launch;
  const settled = dryRun.answer?.request;
  const allowed = pool?.queues?.find(({ name }) => name === (draft.queue || "default"))?.models;
  const models = (pool?.models ?? []).filter(
    ({ model }) => model && (!allowed?.length || allowed.includes(model)),
  );
  const deviceClasses = useCluster()?.device_classes ?? [];
  const freeOf = (name: string) =>
    format.number(models.find(({ model }) => model === name)?.free ?? 0);
  return (
    <Section title={t("sections.size")} description={kind !== "workspace" && t(`size.${kind}`)}>
      <Stack>
        <Gpus launch={launch} />
        <SimpleGrid cols={{ base: 2, sm: kind === "job" ? 4 : 3 }}>
          <MultiSelect
            label={word("model")}
            placeholder={draft.models.length ? undefined : t("size.anyModel")}
            data={models.map(({ model }) => model)}
            renderOption={({ option }) =>
              t("size.modelFree", { model: option.value, free: freeOf(option.value) })
            }
            comboboxProps={{ width: "max-content", position: "bottom-start" }}
            hidePickedOptions
            {...input("models")}
          />
          <TextInput
            label={word("cpus")}
            inputMode="decimal"
            placeholder={settled ? String(settled.cpus) : t("automatic")}
            {...input("cpus")}
          />
          <MemoryInput
            label={word("memory")}
            placeholder={settled ? inGibibytes(settled.memory) : t("automatic")}
            {...input("memory")}
          />
          {kind === "job" && (
            <TextInput
              label={t("size.workers")}
              inputMode="numeric"
              placeholder={String(settled?.workers ?? 1)}
              {...input("workers")}
            />
          )}
          {(deviceClasses.length > 1 || draft.device_class) && (
            <Select
              label={word("deviceClass")}
              data={[{ value: "", label: t("size.anyClass") }, ...deviceClasses]}
              {...input("device_class")}
            />
          )}
        </SimpleGrid>
      </Stack>
    </Section>
  );
}
