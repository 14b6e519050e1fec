import { useTranslation } from "react-i18next";
import { useFormat } from "@/format";
import { Facts, GroupName, Section, TextLink, useWords } from "@/ui";
import { placeText, type Workload } from "./workload";

export function Details({ workload }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  const word = useWords();
  const format = useFormat();
  const { project, group, pool, queue, workers, gpu_memory, time_limit, auto_queue, share_limit } =
    workload;
  const volumes = workload.volumes?.map(({ id, path, access }) => (
    <div key={id}>
      <TextLink to={`/volumes/${id}`}>{path}</TextLink> {access === "read" && t("details.readOnly")}
    </div>
  ));
  const each = (amount: string) => (workers > 1 ? `${workers} × ${amount}` : amount);
  return (
    <Section title={t("details.title")}>
      <Facts
        items={[
          [word("user"), workload.user],
          [
            word("project"),
            <TextLink to={`/projects/${encodeURIComponent(project)}`}>{project}</TextLink>,
          ],
          [word("group"), <GroupName name={group} />],
          [
            word("pool"),
            <TextLink to={`/occupancy?${new URLSearchParams({ pool })}`}>{pool}</TextLink>,
          ],
          [
            word("queue"),
            <TextLink to={`/queue?${new URLSearchParams({ pool })}`}>{queue}</TextLink>,
          ],
          [word("image"), workload.image],
          [t("details.tier"), word(`tiers.${workload.tier}`)],
          [t("urgency"), word(`urgencies.${workload.urgency}`)],
          [t("workers"), workers > 1 && workers],
          [word("gpus"), each(format.number(workload.gpus))],
          [word("model"), workload.models?.join(", ")],
          [word("deviceClass"), workload.device_class],
          [t("gpuMemory"), gpu_memory && format.bytes(gpu_memory)],
          [t("details.share"), share_limit && t(`details.shares.${share_limit}`)],
          [word("cpus"), each(format.number(workload.cpus))],
          [word("memory"), each(format.bytes(workload.memory))],
          [t("timeLimit"), time_limit && format.duration(time_limit)],
          [t("maxWait"), auto_queue && format.duration(auto_queue.max_wait)],
          [t("maxRequeues"), auto_queue?.max_requeues],
          [t("dependency"), workload.dependency],
          [t("details.place"), placeText(workload.placement)],
          [t("details.address"), workload.address],
          [word("nav.volumes"), volumes?.length ? volumes : undefined],
          [t("details.evictions"), workload.evictions || undefined],
        ]}
      />
    </Section>
  );
}
