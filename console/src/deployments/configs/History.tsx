import { Group } from "@mantine/core";
import { Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { useCan } from "@/session";
import { DataTable, IconButton, Section, Tag, TextLink, useConfirm, useWords, When } from "@/ui";
import {
  type Config,
  newestOf,
  type Revision,
  revisionOf,
  urlIn,
  useDeployments,
} from "../holdings";
import { Version } from "../parts";

export function History({ config }: { config: Config }) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const confirm = useConfirm();
  const { project, name } = config;
  const changeable = useCan()("configs.manage", { project });
  const deployed = useDeployments(project)
    .data?.filter((deployment) => deployment.config === name)
    .map(({ version }) => revisionOf(config, version)?.number);

  const actions = ({ number, version }: Revision) => {
    const title = t("configs.rollBackTo", { number });
    const ask = () =>
      confirm({
        title,
        body: t("configs.rollBackAbout"),
        label: t("rollBack"),
        action: () =>
          call("post", "/api/v1/projects/{project}/configs/{name}/rollback", {
            path: { project, name },
            body: { version },
          }),
      });
    return (
      changeable && (
        <Group gap="xs" wrap="nowrap" justify="end">
          {version !== newestOf(config).version && (
            <IconButton icon={Undo2} label={title} onClick={ask} />
          )}
          <TextLink to={urlIn(project, ["configs", name, "changes"], { to: number })}>
            {t("configs.tabs.changes")}
          </TextLink>
        </Group>
      )
    );
  };

  return (
    <Section flush>
      <DataTable<Revision>
        label={t("configs.tabs.history")}
        rows={config.history}
        rowKey={({ number }) => number}
        columns={[
          {
            title: t("revision"),
            cell: ({ number }) => (
              <Group gap="2px 10px">
                <TextLink to={urlIn(project, ["configs", name], { revision: number })}>
                  {t("numbered", { number })}
                </TextLink>
                {deployed?.includes(number) && <Tag tone="success">{t("deployed")}</Tag>}
              </Group>
            ),
          },
          { title: t("version"), cell: ({ version }) => <Version version={version} />, wide: true },
          { title: word("user"), cell: ({ user }) => user, wide: true },
          { title: t("configs.pushed"), cell: ({ at }) => <When time={at} /> },
          { title: word("actions"), cell: actions, actions: true },
        ]}
      />
    </Section>
  );
}
