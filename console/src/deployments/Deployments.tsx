import { Button, Group, Text } from "@mantine/core";
import { Boxes, Plus } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useCan } from "@/session";
import { DataTable, Empty, Section, sentence, TextLink, useWords, When } from "@/ui";
import { type Deployment, podsRunning, urlIn, useDeployments } from "./holdings";
import { DeploymentBadge, Version } from "./parts";

export function Deployments({ project }: { project: string }) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const add = useCan()("deployments.manage", { project }) && (
    <Button
      variant="default"
      component={Link}
      to={urlIn(project, ["deploy"])}
      leftSection={<Plus size={16} />}
    >
      {t("deploy.title")}
    </Button>
  );
  return (
    <Section
      flush
      title={t("deployments.title")}
      description={t("deployments.about")}
      actions={add}
    >
      <DataTable<Deployment>
        label={t("deployments.title")}
        query={useDeployments(project)}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={Boxes} title={t("deployments.empty")} hint={t("deployments.emptyHint")} />
        }
        columns={[
          {
            title: word("name"),
            cell: ({ name }) => (
              <TextLink to={urlIn(project, ["deployments", name])}>{name}</TextLink>
            ),
          },
          {
            title: word("state"),
            cell: (deployment) => (
              <>
                <DeploymentBadge deployment={deployment} />
                {deployment.trouble && (
                  <Text c="dimmed" fz={13} mt={4} maw="22rem" lineClamp={2}>
                    {sentence(deployment.trouble)}
                  </Text>
                )}
              </>
            ),
          },
          {
            title: t("config"),
            cell: ({ config, version }) => (
              <Group gap="xs">
                <TextLink to={urlIn(project, ["configs", config], { revision: version })}>
                  {config}
                </TextLink>
                <Version version={version} />
              </Group>
            ),
            wide: true,
          },
          { title: word("user"), cell: ({ user }) => user, wide: true },
          {
            title: t("deployed"),
            cell: ({ deployed_at }) => <When time={deployed_at} />,
            wide: true,
          },
          {
            title: t("pods.title"),
            cell: (deployment) => `${podsRunning(deployment)} / ${deployment.pods?.length ?? 0}`,
            numeric: true,
          },
        ]}
      />
    </Section>
  );
}
