import { Button } from "@mantine/core";
import { CircleCheck, CircleStop, CircleX, LoaderCircle, Square, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useNavigate, useParams } from "react-router";
import { call, useGet } from "@/api";
import { useFormat } from "@/format";
import { useCan } from "@/session";
import { Loaded, Page, SimulatedTag, useConfirm, useWords } from "@/ui";
import { QueueMenu } from "@/workloads/Actions";
import { Verdict } from "@/workloads/parts";
import { ResizeButton } from "@/workloads/ResizeButton";
import { Standing } from "@/workloads/Standing";
import { Tabs } from "@/workloads/Tabs";
import { WindowNotice } from "@/workloads/WindowNotice";
import { hindranceOf, sizeText } from "@/workloads/workload";
import { WorkloadTags } from "@/workloads/WorkloadTags";
import {
  IdleWarning,
  isOff,
  NextButton,
  programTitles,
  tones,
  type Workspace,
  WorkspaceBadge,
} from "./parts";

function Actions({ workspace }: { workspace: Workspace }) {
  const { t } = useTranslation(["workspaces", "workloads"]);
  const word = useWords();
  const confirm = useConfirm();
  const navigate = useNavigate();
  const { id, name, workload } = workspace;
  const path = { id };
  const stop = () =>
    confirm({
      title: t("workloads:actions.stopTitle", { name }),
      body: t("keptAndLost"),
      label: t("workloads:actions.stop"),
      danger: true,
      action: () => call("post", "/api/v1/workspaces/{id}/stop", { path }),
    });
  const remove = () =>
    confirm({
      title: t("deleteTitle", { name }),
      body: t("deleteBody"),
      label: word("delete"),
      danger: true,
      action: () => call("delete", "/api/v1/workspaces/{id}", { path }),
      done: () => navigate("/workspaces"),
    });
  return (
    <>
      <ResizeButton
        kind="workspace"
        size={workload}
        resize={(body) => call("post", "/api/v1/workspaces/{id}/resize", { path, body })}
      />
      {isOff(workspace) ? (
        <Button variant="default" leftSection={<Trash2 size={15} />} onClick={remove}>
          {word("delete")}
        </Button>
      ) : (
        <Button variant="default" leftSection={<Square size={14} />} onClick={stop}>
          {t("workloads:actions.stop")}
        </Button>
      )}
    </>
  );
}

const icons = { starting: LoaderCircle, ready: CircleCheck, stopped: CircleStop, failed: CircleX };

function WorkspaceStanding({ workspace }: { workspace: Workspace }) {
  const { t } = useTranslation("workspaces");
  const format = useFormat();
  const { state, workload, idle_limit, message } = workspace;
  if (state === "waiting" || state === "stopping" || hindranceOf(workload))
    return <Standing workload={workload} />;
  const limit = idle_limit && t("idle.limit", { limit: format.duration(idle_limit) });
  const reasons = {
    starting: t("startingHint"),
    ready: [t("readyHint"), limit].filter(Boolean).join(" "),
    // The server knows why it came to an end.
    stopped: message,
    failed: message,
  };
  return (
    <Verdict
      tone={tones[state]}
      icon={icons[state]}
      title={t(`standing.${state}`, { program: programTitles[workspace.program] })}
      reason={reasons[state]}
      action={<NextButton workspace={workspace} size="md" />}
    />
  );
}

function Shown({ workspace }: { workspace: Workspace }) {
  const word = useWords();
  const format = useFormat();
  const can = useCan();
  const { id, name, program, workload } = workspace;
  return (
    <Page
      title={name}
      back={{ to: "/workspaces", label: word("nav.workspaces") }}
      description={[
        `${programTitles[program]} #${id}`,
        sizeText(format, workload),
        workload.project,
      ].join(" · ")}
      badges={
        <>
          <WorkspaceBadge workspace={workspace} />
          <WorkloadTags workload={workload} />
          {workload.simulated && <SimulatedTag />}
        </>
      }
      actions={
        <>
          {can("workloads.manage", { workload: id }) && <Actions workspace={workspace} />}
          <QueueMenu workload={workload} />
        </>
      }
    >
      <WorkspaceStanding workspace={workspace} />
      <IdleWarning workspace={workspace} />
      <WindowNotice workload={workload} />
      <Tabs base={`/workspaces/${id}`} workload={workload} />
    </Page>
  );
}

export default function WorkspacePage() {
  const id = Number(useParams().id);
  const workspace = useGet("/api/v1/workspaces/{id}", { path: { id } });
  return <Loaded query={workspace}>{(found) => <Shown workspace={found} />}</Loaded>;
}
