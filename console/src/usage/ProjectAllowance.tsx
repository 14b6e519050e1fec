import { Button, NumberInput, SimpleGrid, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { useFormat } from "@/format";
import type { Project } from "@/projects/tree";
import { useCan } from "@/session";
import { FormDialog, Loaded, Section, TextLink, useApiForm, useWords } from "@/ui";
import { AllowanceBars, AllowanceTag, useAllowances } from "./Allowances";

const amountOf = (typed: number | string) => (typed === "" ? null : Number(typed));

function AllowanceDialog({ project, onClose }: { project: Project; onClose: () => void }) {
  const { t } = useTranslation("usage");
  const word = useWords();
  const { gpu_hours = "", cost = "" } = project.allowance ?? {};
  const form = useApiForm({
    initialValues: { gpu_hours, cost },
    submit: (typed) =>
      call("patch", "/api/v1/projects/{project}", {
        path: { project: project.name },
        body: { allowance: { gpu_hours: amountOf(typed.gpu_hours), cost: amountOf(typed.cost) } },
      }),
    success: word("saved"),
    done: onClose,
  });
  const amount = { placeholder: word("noLimit"), allowNegative: false, hideControls: true };
  return (
    <FormDialog form={form} title={t("allowance.set")} submitLabel={word("save")} onClose={onClose}>
      <Text c="dimmed">{t("allowance.hint")}</Text>
      <NumberInput
        label={t("gpuHours")}
        data-autofocus
        {...amount}
        {...form.getInputProps("gpu_hours")}
      />
      <NumberInput
        label={t("cost")}
        description={t("costHint")}
        {...amount}
        {...form.getInputProps("cost")}
      />
    </FormDialog>
  );
}

export function ProjectAllowance({ project }: { project: Project }) {
  const { t } = useTranslation("usage");
  const f = useFormat();
  const can = useCan();
  const [editing, setEditing] = useState(false);
  const allowances = useAllowances();
  const allowance = allowances.data?.find((one) => one.project === project.name);
  return (
    <Section
      title={t("allowance.title")}
      description={allowance && t("allowance.about", { date: f.utcDate(allowance.renews_at) })}
      actions={
        <>
          {allowance && <AllowanceTag allowance={allowance} />}
          {can("projects.manage", { project: project.name }) && (
            <Button variant="default" onClick={() => setEditing(true)}>
              {t("allowance.set")}
            </Button>
          )}
        </>
      }
    >
      <Stack gap="sm">
        <Loaded query={allowances}>
          {() =>
            allowance ? (
              <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl" verticalSpacing="sm">
                <AllowanceBars allowance={allowance} />
              </SimpleGrid>
            ) : (
              <Text c="dimmed">
                {t(project.parent ? "allowance.noneNested" : "allowance.none")}
              </Text>
            )
          }
        </Loaded>
        <Text>
          <TextLink to={`/usage?${new URLSearchParams({ project: project.name, by: "user" })}`}>
            {t("ofProject")}
          </TextLink>
        </Text>
      </Stack>
      {editing && <AllowanceDialog project={project} onClose={() => setEditing(false)} />}
    </Section>
  );
}
