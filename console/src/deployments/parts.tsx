import { Code, Group, Select, type SelectProps } from "@mantine/core";
import { Server } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useGet } from "@/api";
import { useFormat } from "@/format";
import { Empty, Loaded, Section, Tag, TextLink } from "@/ui";
import {
  type Claim,
  type Config,
  type Deployment,
  podsRunning,
  shortVersion,
  urlIn,
} from "./holdings";

/** No link leads one machine's users to what is inside, but an address may. */
export function OnCluster({ children }: { children: ReactNode }) {
  const { t } = useTranslation("deployments");
  return (
    <Loaded query={useGet("/api/v1/cluster")}>
      {({ present }) =>
        present ? (
          children
        ) : (
          <Section>
            <Empty icon={Server} title={t("oneMachine")} hint={t("oneMachineHint")} />
          </Section>
        )
      }
    </Loaded>
  );
}

/** Nothing if there are none, so that `Facts` leaves the line out. */
export function codeList(names: string[] = []) {
  return (
    names.length > 0 && (
      <Group gap={4}>
        {names.map((name) => (
          <Code key={name} style={{ overflowWrap: "anywhere" }}>
            {name}
          </Code>
        ))}
      </Group>
    )
  );
}

export function Version({ version }: { version: string | undefined }) {
  return <Code title={version}>{shortVersion(version)}</Code>;
}

export function RevisionSelect({ config, ...select }: SelectProps & { config?: Config }) {
  const { t } = useTranslation("deployments");
  const history = config?.history ?? [];
  return (
    <Select
      label={t("revision")}
      data={history.map(({ number, version, user }) => ({
        value: `${number}`,
        label: [number, shortVersion(version), user].join(" · "),
      }))}
      {...select}
    />
  );
}

export function DeploymentLinks({ project, names }: { project: string; names: string[] }) {
  return (
    <Group gap="0 10px">
      {names.map((name) => (
        <TextLink key={name} to={urlIn(project, ["deployments", name])}>
          {name}
        </TextLink>
      ))}
    </Group>
  );
}

export function standingOf(deployment: Deployment) {
  const { trouble, pods = [] } = deployment;
  if (trouble) return { standing: "troubled", tone: "danger" } as const;
  if (pods.length === 0) return { standing: "podless", tone: "neutral" } as const;
  if (podsRunning(deployment) < pods.length)
    return { standing: "partial", tone: "warning" } as const;
  return { standing: "running", tone: "success" } as const;
}

export function DeploymentBadge({ deployment }: { deployment: Deployment }) {
  const { t } = useTranslation("deployments");
  const { standing, tone } = standingOf(deployment);
  return <Tag tone={tone}>{t(`standings.${standing}`)}</Tag>;
}

/** "0.3 GPUs · 20 GiB · H100" */
export function useClaimSize() {
  const format = useFormat();
  return ({ gpus, gpu_memory, models = [] }: Claim) =>
    [format.gpus(gpus), gpu_memory && format.bytes(gpu_memory), models.join(", ")]
      .filter(Boolean)
      .join(" · ");
}

export function useBackTo(project: string, tab: "claims" | "configs" | "deployments") {
  const { t } = useTranslation("deployments");
  return { to: urlIn(project, [tab]), label: `${project} · ${t(`${tab}.title`)}` };
}
