import { Button, Code, Stack, Text } from "@mantine/core";
import { CircleCheck, CircleDashed, CircleX, Hourglass, Pencil, Trash2, Undo2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useNavigate, useParams } from "react-router";
import { call, useGet } from "@/api";
import { useCan } from "@/session";
import {
  Countdown,
  Facts,
  Loaded,
  Notice,
  Page,
  Section,
  sentence,
  Tag,
  TextLink,
  useConfirm,
  useWords,
  When,
} from "@/ui";
import { Columns, Verdict } from "@/workloads/parts";
import {
  type Config,
  type Deployment,
  newestOf,
  podsRunning,
  revisionOf,
  shortVersion,
  troubleEveryMs,
  urlIn,
  useConfigs,
} from "./holdings";
import { codeList, DeploymentBadge, standingOf, useBackTo, Version } from "./parts";
import { Pods, Slots } from "./tables";

function Actions({ deployment: { project, name, previous } }: { deployment: Deployment }) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const confirm = useConfirm();
  const navigate = useNavigate();
  const path = { project, name };
  const rollBack = () =>
    confirm({
      title: t("deployments.rollBack", { name }),
      body: t("deployments.rollBackAbout", {
        config: previous?.config,
        version: shortVersion(previous?.version),
      }),
      label: t("rollBack"),
      action: () =>
        call("post", "/api/v1/projects/{project}/deployments/{name}/rollback", { path }),
    });
  const remove = () =>
    confirm({
      title: t("delete", { name }),
      body: t("deployments.deleteAbout"),
      label: word("delete"),
      danger: true,
      action: () =>
        call("delete", "/api/v1/projects/{project}/deployments/{name}", { path }).then(() =>
          navigate(urlIn(project, ["deployments"])),
        ),
    });
  return (
    <>
      <Button
        variant="default"
        component={Link}
        to={urlIn(project, ["deploy"], { deployment: name })}
        leftSection={<Pencil size={15} />}
      >
        {word("edit")}
      </Button>
      {previous && (
        <Button variant="default" leftSection={<Undo2 size={15} />} onClick={rollBack}>
          {t("rollBack")}
        </Button>
      )}
      <Button variant="default" leftSection={<Trash2 size={15} />} onClick={remove}>
        {word("delete")}
      </Button>
    </>
  );
}

const icons = {
  troubled: CircleX,
  podless: CircleDashed,
  partial: Hourglass,
  running: CircleCheck,
};

function Standing({ deployment }: { deployment: Deployment }) {
  const { t } = useTranslation("deployments");
  const { trouble, retry_at, pods = [] } = deployment;
  const { standing, tone } = standingOf(deployment);
  const counted = t("pods.running", { running: podsRunning(deployment), all: pods.length });
  return (
    <Verdict
      tone={tone}
      icon={icons[standing]}
      title={trouble ? t("deployments.troubled") : pods.length > 0 ? counted : t("pods.none")}
      reason={trouble ? sentence(trouble) : pods.length === 0 && t("pods.noneHint")}
      action={
        retry_at && (
          <Text fw={600}>
            {t("deployments.retriesIn")} <Countdown to={retry_at} />
          </Text>
        )
      }
    />
  );
}

interface Props {
  deployment: Deployment;
  config: Config | undefined;
}

function Outdated({ deployment: { project, name, version }, config }: Props) {
  const { t } = useTranslation("deployments");
  if (!config || newestOf(config).version === version) return null;
  const { number } = newestOf(config);
  const to = urlIn(project, ["deploy"], { deployment: name, revision: number });
  return (
    <Notice action={<TextLink to={to}>{t("deployments.update", { number })}</TextLink>}>
      {t("deployments.outdated")}
    </Notice>
  );
}

function Details({ deployment, config }: Props) {
  const { t } = useTranslation(["deployments", "workloads"]);
  const word = useWords();
  const { project, version, pull_secret } = deployment;
  const revision = revisionOf(config, version)?.number;
  return (
    <Section title={t("workloads:details.title")}>
      <Facts
        items={[
          [
            t("config"),
            <TextLink to={urlIn(project, ["configs", deployment.config], { revision })}>
              {deployment.config}
            </TextLink>,
          ],
          [t("revision"), revision],
          [t("version"), <Version version={version} />],
          [t("deployments.runsAs"), deployment.user],
          [t("deployed"), <When time={deployment.deployed_at} />],
          [word("pool"), deployment.pool],
          [word("queue"), deployment.queue],
          [word("pullSecret"), pull_secret && <Code>{pull_secret}</Code>],
          [t("deployments.namespace"), deployment.namespace],
          [t("objects"), codeList(deployment.objects)],
        ]}
      />
    </Section>
  );
}

export default function DeploymentPage() {
  const { t } = useTranslation(["deployments", "workloads"]);
  const { project = "", name = "" } = useParams();
  const query = useGet(
    "/api/v1/projects/{project}/deployments/{name}",
    { path: { project, name } },
    { everyMs: troubleEveryMs },
  );
  const found = query.isSuccess ? query.data : undefined;
  const config = useConfigs(project).data?.find((one) => one.name === found?.config);
  const changeable = useCan()("deployments.manage", { project });
  return (
    <Page
      title={name}
      description={t("deployment")}
      back={useBackTo(project, "deployments")}
      badges={
        found && (
          <>
            <DeploymentBadge deployment={found} />
            {found.protected !== false && <Tag>{t("workloads:tags.protected")}</Tag>}
          </>
        )
      }
      actions={found && changeable && <Actions deployment={found} />}
    >
      <Loaded query={query}>
        {(deployment) => (
          <>
            <Standing deployment={deployment} />
            {changeable && <Outdated deployment={deployment} config={config} />}
            <Columns>
              <Stack gap="lg">
                <Pods deployment={deployment} />
                <Slots deployment={deployment} />
              </Stack>
              <Details deployment={deployment} config={config} />
            </Columns>
          </>
        )}
      </Loaded>
    </Page>
  );
}
