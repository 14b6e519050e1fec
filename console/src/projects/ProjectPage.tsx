import { Button } from "@mantine/core";
import { Pencil, Rocket, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link, useNavigate, useParams } from "react-router";
import { call, useGet } from "@/api";
import { Claims } from "@/deployments/claims/Claims";
import { Configs } from "@/deployments/configs/Configs";
import { Deployments } from "@/deployments/Deployments";
import { Secrets } from "@/secrets/Secrets";
import { useCan } from "@/session";
import { IconButton, Loaded, Loading, Page, PageTabs, Tag, useConfirm, useWords } from "@/ui";
import { VolumesSection } from "@/volumes/VolumesSection";
import { Overview } from "./Overview";
import { ProjectDialog } from "./ProjectDialog";
import { ProjectMembers } from "./ProjectMembers";
import { Quotas } from "./Quotas";
import { type Project, projectUrl } from "./tree";

const tabs = {
  overview: Overview,
  members: ProjectMembers,
  quotas: Quotas,
  volumes: ({ project }: { project: Project }) => (
    <VolumesSection owner={{ project: project.name }} />
  ),
  secrets: ({ project }: { project: Project }) => <Secrets owner={{ project: project.name }} />,
};
const clusterTabs = {
  deployments: ({ project }: { project: Project }) => <Deployments project={project.name} />,
  configs: ({ project }: { project: Project }) => <Configs project={project.name} />,
  claims: ({ project }: { project: Project }) => <Claims project={project.name} />,
};
const allTabs = { ...tabs, ...clusterTabs };

function Tabs({ project }: { project: Project }) {
  const { t } = useTranslation("projects");
  const { tab = "" } = useParams();
  const cluster = useGet("/api/v1/cluster");
  const names = Object.keys(cluster.data?.present ? allTabs : tabs) as (keyof typeof allTabs)[];
  const shown = names.find((it) => it === tab) ?? "overview";
  const Tab = allTabs[shown];
  if (cluster.isPending && tab in clusterTabs) return <Loading />;
  return (
    <>
      <PageTabs
        base={projectUrl(project.name)}
        tabs={names.map((value) => ({ value, label: t(`tabs.${value}`) }))}
        value={shown}
      />
      <Tab key={project.name} project={project} />
    </>
  );
}

function Actions({ project }: { project: Project }) {
  const { t } = useTranslation("projects");
  const word = useWords();
  const can = useCan();
  const confirm = useConfirm();
  const navigate = useNavigate();
  const [editing, setEditing] = useState(false);
  const { name } = project;
  const target = { project: name };
  const query = new URLSearchParams(target);
  const remove = () =>
    confirm({
      title: t("delete", { name }),
      body: t("deleteAbout"),
      label: word("delete"),
      danger: true,
      action: () =>
        call("delete", "/api/v1/projects/{project}", { path: target }).then(() =>
          navigate("/projects"),
        ),
    });
  return (
    <>
      {can("projects.manage", target) && (
        <IconButton icon={Pencil} label={t("edit", { name })} onClick={() => setEditing(true)} />
      )}
      {can("projects.delete", target) && (
        <IconButton icon={Trash2} label={t("delete", { name })} danger onClick={remove} />
      )}
      <Button variant="default" component={Link} to={`/workloads?${query}`}>
        {t("workloads")}
      </Button>
      {can("workloads.submit", target) && (
        <Button component={Link} to={`/launch?${query}`} leftSection={<Rocket size={16} />}>
          {t("launch")}
        </Button>
      )}
      {editing && <ProjectDialog project={project} onClose={() => setEditing(false)} />}
    </>
  );
}

export default function ProjectPage() {
  const { t } = useTranslation("projects");
  const { name = "" } = useParams();
  const project = useGet("/api/v1/projects/{project}", { path: { project: name } });
  const owner = project.data?.owner;
  return (
    <Page
      title={name}
      back={{ to: "/projects", label: t("title") }}
      badges={owner && <Tag>{t("personalOf", { owner })}</Tag>}
      actions={project.isSuccess && <Actions project={project.data} />}
    >
      <Loaded query={project}>{(data) => <Tabs project={data} />}</Loaded>
    </Page>
  );
}
