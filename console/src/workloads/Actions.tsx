import { ActionIcon, Button, Menu } from "@mantine/core";
import { Check, Ellipsis, RotateCw, Square } from "lucide-react";
import { useTranslation } from "react-i18next";
import { call, type Schema, useAction } from "@/api";
import { useCan } from "@/session";
import { useConfirm, useWords } from "@/ui";
import { ResizeButton } from "./ResizeButton";
import { useMoveToDefault } from "./WindowNotice";
import { hasEnded, urgencies, type Workload } from "./workload";

/** Its place in the queue: the lane, the queue and the urgency. */
export function QueueMenu({ workload }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  const word = useWords();
  const can = useCan();
  const { id, state, tier, queue, express } = workload;
  const path = { id };
  const move = useMoveToDefault(id);
  const changeLane = useAction(() =>
    call("post", `/api/v1/workloads/{id}/${express ? "demote" : "promote"}`, { path }),
  );
  const setUrgency = useAction((urgency: Schema<"Urgency">) =>
    call("put", "/api/v1/workloads/{id}/urgency", { path, body: { urgency } }),
  );

  const may = (permission: string) =>
    !hasEnded(workload) && !workload.held && can(permission, { workload: id });
  const movable = queue !== "default" && may("workloads.manage");
  const promotable = state === "waiting" && tier === "quota" && may("workloads.promote");
  const rankable = may("workloads.overrule_urgency");
  if (!movable && !promotable && !rankable) return null;
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon variant="default" size={36} aria-label={t("actions.more")}>
          <Ellipsis size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {promotable && (
          <Menu.Item onClick={() => changeLane.mutate()}>
            {t(express ? "actions.demote" : "actions.promote")}
          </Menu.Item>
        )}
        {movable && <Menu.Item onClick={() => move.mutate()}>{t("window.move")}</Menu.Item>}
        {rankable && <Menu.Label>{t("urgency")}</Menu.Label>}
        {rankable &&
          urgencies.map((urgency) => (
            <Menu.Item
              key={urgency}
              aria-current={urgency === workload.urgency}
              rightSection={urgency === workload.urgency && <Check size={14} />}
              onClick={() => setUrgency.mutate(urgency)}
            >
              {word(`urgencies.${urgency}`)}
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function JobActions({ workload }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  const can = useCan();
  const confirm = useConfirm();
  const { id, name, state } = workload;
  const path = { id };
  if (!can("workloads.manage", { workload: id })) return null;

  const rerun = () =>
    confirm({
      title: t("actions.rerunTitle", { name }),
      body: t(hasEnded(workload) ? "actions.rerunEnded" : "actions.rerunLive"),
      label: t("actions.rerun"),
      action: () => call("post", "/api/v1/workloads/{id}/rerun", { path }),
    });
  const stop = () =>
    confirm({
      title: t("actions.stopTitle", { name }),
      body: t(state === "waiting" ? "actions.stopWaiting" : "actions.stopRunning"),
      label: t("actions.stop"),
      danger: true,
      action: () => call("post", "/api/v1/workloads/{id}/cancel", { path }),
    });
  return (
    <>
      {state !== "waiting" && (
        <Button variant="default" leftSection={<RotateCw size={15} />} onClick={rerun}>
          {t("actions.rerun")}
        </Button>
      )}
      <ResizeButton
        kind="job"
        size={workload}
        resize={(body) => call("post", "/api/v1/workloads/{id}/resize", { path, body })}
      />
      {!hasEnded(workload) && (
        <Button variant="default" leftSection={<Square size={14} />} onClick={stop}>
          {t("actions.stop")}
        </Button>
      )}
    </>
  );
}
