import { Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { type Schema, useGet } from "@/api";
import { useFormat } from "@/format";
import { projectUrl } from "@/projects/tree";
import { Loaded, Meter, Section, Tag, TextLink } from "@/ui";
import { everyMs } from "./usage";

type Allowance = Schema<"ProjectAllowance">;

const lowFrom = 0.8;

export const useAllowances = () => useGet("/api/v1/allowances", undefined, { everyMs });

export function AllowanceTag({ allowance: { state } }: { allowance: Allowance }) {
  const { t } = useTranslation("usage");
  return (
    state !== "ample" && (
      <Tag tone={state === "low" ? "warning" : "danger"}>{t(`allowance.states.${state}`)}</Tag>
    )
  );
}

export function AllowanceBars({ allowance }: { allowance: Allowance }) {
  const { t } = useTranslation("usage");
  const f = useFormat();
  const parts = [
    [t("gpuHours"), allowance.used_gpu_hours, allowance.gpu_hours, f.rounded],
    [t("cost"), allowance.used_cost, allowance.cost, f.cost],
  ] as const;
  return parts.map(([label, used, allowed, format]) => {
    if (allowed === undefined) return null;
    const tone = used >= allowed ? "danger" : used >= lowFrom * allowed ? "warning" : "accent";
    return (
      <Stack key={label} gap={4}>
        <Group justify="space-between" gap="xs" fz={13}>
          <Text inherit c="dimmed">
            {label}
          </Text>
          {t("allowance.used", { used: format(used), allowed: format(allowed) })}
        </Group>
        <Meter
          label={`${allowance.project}: ${label}`}
          value={used}
          max={allowed}
          color={`var(--${tone})`}
        />
      </Stack>
    );
  });
}

export function Allowances() {
  const { t } = useTranslation("usage");
  const f = useFormat();
  const allowances = useAllowances();
  const renewal = allowances.data?.[0]?.renews_at;
  return (
    <Section
      title={t("allowance.all")}
      description={renewal && t("allowance.about", { date: f.utcDate(renewal) })}
    >
      <Loaded query={allowances} empty={<Text c="dimmed">{t("allowance.noneAtAll")}</Text>}>
        {(all) => (
          <SimpleGrid minColWidth="15rem" spacing="xl" verticalSpacing="lg">
            {all.map((allowance) => (
              <Stack key={allowance.project} gap="xs">
                <Group gap="xs" mih={24}>
                  <TextLink to={projectUrl(allowance.project)}>{allowance.project}</TextLink>
                  <AllowanceTag allowance={allowance} />
                </Group>
                <AllowanceBars allowance={allowance} />
              </Stack>
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Section>
  );
}
