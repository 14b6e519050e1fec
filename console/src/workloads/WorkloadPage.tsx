import { useTranslation } from "react-i18next";
import { Navigate, useParams } from "react-router";
import { useGet } from "@/api";
import { useFormat } from "@/format";
import { KeptNotice } from "@/scratch/Steering";
import { Loaded, Loading, Page, SimulatedTag, StateBadge, Tag, useWords } from "@/ui";
import { JobActions, QueueMenu } from "./Actions";
import { Standing } from "./Standing";
import { Tabs } from "./Tabs";
import { useParent } from "./useParent";
import { WindowNotice } from "./WindowNotice";
import { sizeText, type Workload } from "./workload";
import { WorkloadTags } from "./WorkloadTags";

function Shown({ workload }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  const word = useWords();
  const format = useFormat();
  const { tab = "" } = useParams();
  const { id, kind, name, project, array } = workload;
  const workspace = useGet(
    "/api/v1/workspaces/{id}",
    { path: { id } },
    { enabled: kind === "workspace" },
  );
  const parent = useParent(workload);
  // A deleted workspace has only this page left.
  if (workspace.isSuccess) return <Navigate replace to={`/workspaces/${id}/${tab}`} />;
  if (workspace.isLoading) return <Loading />;

  const about = [
    `${word(`kinds.${kind}`)} #${id}`,
    array && t("array.task", { index: array.index }),
    sizeText(format, workload),
    project,
  ];
  return (
    <Page
      title={name}
      back={parent ?? { to: "/workloads", label: word("nav.workloads") }}
      description={about.filter(Boolean).join(" · ")}
      badges={
        <>
          <StateBadge state={workload.state} />
          <WorkloadTags workload={workload} />
          {workload.protected && <Tag>{t("tags.protected")}</Tag>}
          {workload.simulated && <SimulatedTag />}
        </>
      }
      actions={
        <>
          {kind === "job" && <JobActions workload={workload} />}
          <QueueMenu workload={workload} />
        </>
      }
    >
      <KeptNotice scratch={workload.scratch} />
      <Standing workload={workload} />
      <WindowNotice workload={workload} />
      <Tabs base={`/workloads/${id}`} workload={workload} />
    </Page>
  );
}

export default function WorkloadPage() {
  const id = Number(useParams().id);
  const workload = useGet("/api/v1/workloads/{id}", { path: { id } });
  return <Loaded query={workload}>{(found) => <Shown workload={found} />}</Loaded>;
}
