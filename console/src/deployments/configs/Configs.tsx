import { Button } from "@mantine/core";
import { FileCode, Upload } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useCan } from "@/session";
import { DataTable, Empty, Section, TextLink, useWords, When } from "@/ui";
import { type Config, newestOf, urlIn, useConfigs, useDeployments } from "../holdings";
import { codeList, DeploymentLinks, Version } from "../parts";

export function Configs({ project }: { project: string }) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const deployments = useDeployments(project).data ?? [];
  const usersOf = ({ name }: Config) =>
    deployments.filter(({ config }) => config === name).map((deployment) => deployment.name);
  const push = useCan()("configs.manage", { project }) && (
    <Button
      variant="default"
      component={Link}
      to={urlIn(project, ["push"])}
      leftSection={<Upload size={15} />}
    >
      {t("push.title")}
    </Button>
  );
  return (
    <Section flush title={t("configs.title")} description={t("configs.about")} actions={push}>
      <DataTable<Config>
        label={t("configs.title")}
        query={useConfigs(project)}
        rowKey={({ id }) => id}
        empty={<Empty icon={FileCode} title={t("configs.empty")} hint={t("configs.emptyHint")} />}
        columns={[
          {
            title: word("name"),
            cell: ({ name }) => <TextLink to={urlIn(project, ["configs", name])}>{name}</TextLink>,
          },
          { title: t("revision"), cell: (config) => newestOf(config).number },
          {
            title: t("version"),
            cell: (config) => <Version version={newestOf(config).version} />,
            wide: true,
          },
          { title: t("slots"), cell: (config) => codeList(newestOf(config).slots), wide: true },
          {
            title: t("usedBy"),
            cell: (config) => <DeploymentLinks project={project} names={usersOf(config)} />,
          },
          {
            title: t("configs.pushed"),
            cell: (config) => <When time={newestOf(config).at} />,
            wide: true,
          },
        ]}
      />
    </Section>
  );
}
