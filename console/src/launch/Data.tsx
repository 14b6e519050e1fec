import { Checkbox, Group, MultiSelect, SimpleGrid, Stack, Switch, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { type Schema, useGet } from "@/api";
import { useSecretNames } from "@/secrets/choices";
import { Loaded, Section, TextLink } from "@/ui";
import type { Launch } from "./useLaunch";

function Mounts({
  launch: { draft, change },
  volumes,
}: {
  launch: Launch;
  volumes: Schema<"Volume">[];
}) {
  const { t } = useTranslation("launch");
  const usable = volumes.filter(({ access }) => access !== "none");
  if (usable.length === 0) {
    return (
      <Text c="dimmed">
        {t("data.noVolumes")} <TextLink to="/volumes">{t("data.seeVolumes")}</TextLink>
      </Text>
    );
  }
  const mounts =
    draft.mounts ?? Object.fromEntries(usable.map(({ name, access }) => [name, access]));
  return (
    <Stack gap={10} role="group" aria-label={t("data.volumes")}>
      {usable.map(({ id, name, path, access }) => {
        const chosen = mounts[name] ?? "none";
        const set = (level: Schema<"Level">) => change({ mounts: { ...mounts, [name]: level } });
        return (
          <Group key={id} justify="space-between" wrap="nowrap">
            <Checkbox
              label={name}
              description={path}
              checked={chosen !== "none"}
              onChange={() => set(chosen === "none" ? access : "none")}
            />
            {chosen !== "none" && (
              <Switch
                label={t("data.readOnly")}
                labelPosition="left"
                aria-label={`${t("data.readOnly")}: ${name}`}
                checked={chosen === "read"}
                disabled={access === "read"}
                onChange={() => set(chosen === "read" ? "write" : "read")}
              />
            )}
          </Group>
        );
      })}
    </Stack>
  );
}

export function Data({ launch }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  const { project } = launch.offer;
  const volumes = useGet("/api/v1/volumes", { query: { project } });
  const secrets = useSecretNames(launch.offer);
  return (
    <Section title={t("sections.data")}>
      <Stack>
        <Loaded query={volumes}>{(all) => <Mounts launch={launch} volumes={all} />}</Loaded>
        {secrets.length > 0 && (
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <MultiSelect
              label={t("data.secrets")}
              data={secrets}
              hidePickedOptions
              {...launch.input("secrets")}
            />
            <MultiSelect
              label={t("data.secretFiles")}
              data={secrets}
              hidePickedOptions
              {...launch.input("secret_files")}
            />
          </SimpleGrid>
        )}
      </Stack>
    </Section>
  );
}
