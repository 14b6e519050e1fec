import { Button } from "@mantine/core";
import { FileCode } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useParams } from "react-router";
import { useGet } from "@/api";
import { Empty, Loaded, Page, Section, useUrlParam } from "@/ui";
import { DeployForm } from "./DeployForm";
import { type Deployment, urlIn, useConfigs } from "./holdings";
import { OnCluster, useBackTo } from "./parts";

function NoConfigs({ project }: { project: string }) {
  const { t } = useTranslation("deployments");
  const push = (
    <Button component={Link} to={urlIn(project, ["push"])}>
      {t("push.title")}
    </Button>
  );
  return (
    <Section>
      <Empty
        icon={FileCode}
        title={t("configs.empty")}
        hint={t("deploy.needsConfig")}
        action={push}
      />
    </Section>
  );
}

function WithChoices({ project, current }: { project: string; current?: Deployment }) {
  const offer = useGet("/api/v1/projects/{project}/offer", { path: { project } });
  return (
    <Loaded query={useConfigs(project)} empty={<NoConfigs project={project} />}>
      {(configs) => (
        <Loaded query={offer}>
          {(offered) => <DeployForm offer={offered} configs={configs} current={current} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function FromDeployment(path: { project: string; name: string }) {
  return (
    <Loaded query={useGet("/api/v1/projects/{project}/deployments/{name}", { path })}>
      {(current) => <WithChoices project={path.project} current={current} />}
    </Loaded>
  );
}

export default function DeployPage() {
  const { t } = useTranslation("deployments");
  const { project = "" } = useParams();
  const [name] = useUrlParam("deployment");
  const toList = useBackTo(project, "deployments");
  return (
    <Page
      title={name ? t("deploy.change", { name }) : t("deploy.title")}
      description={t(name ? "deploy.changeAbout" : "deploy.about")}
      back={name ? { to: urlIn(project, ["deployments", name]), label: name } : toList}
    >
      <OnCluster>
        {name ? (
          <FromDeployment project={project} name={name} />
        ) : (
          <WithChoices project={project} />
        )}
      </OnCluster>
    </Page>
  );
}
