import { List, SimpleGrid, Title } from "@mantine/core";
import { Check, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/format";
import { Section } from "@/ui";
import { type Attempt, evicts, secondsBetween, type Workload } from "./workload";

function Items({
  title,
  kept,
  items,
}: {
  title: string;
  kept?: boolean;
  items: (string | false | undefined)[];
}) {
  const Icon = kept ? Check : X;
  return (
    <div>
      <Title order={3} mb={6}>
        {title}
      </Title>
      <List
        spacing={4}
        p={0}
        icon={<Icon size={16} color={kept ? "var(--success)" : "var(--danger)"} />}
      >
        {items.filter(Boolean).map((item, index) => (
          <List.Item key={index}>{item}</List.Item>
        ))}
      </List>
    </div>
  );
}

/** What the latest eviction kept and lost. */
export function Eviction({
  workload: { kind, volumes = [] },
  attempts,
}: {
  workload: Workload;
  attempts: Attempt[];
}) {
  const { t } = useTranslation("workloads");
  const format = useFormat();
  const { notice, started_at, ended_at } =
    attempts.findLast((attempt) => evicts(attempt.notice)) ?? {};
  if (!notice || kind === "claim") return null;
  const ran =
    started_at && format.duration(secondsBetween(started_at, ended_at ?? notice.deadline));
  return (
    <Section
      title={t(ended_at ? "eviction.past" : "eviction.coming")}
      description={`${format.dateTime(notice.given)} · ${t(`causes.${notice.cause}`)}`}
    >
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Items
          kept
          title={t("eviction.kept")}
          items={[
            kind === "job" && t("eviction.checkpoints"),
            kind === "workspace" && t("eviction.home"),
            kind === "service" && t("eviction.url"),
            volumes.length > 0 &&
              t("eviction.volumes", { names: format.list(volumes.map(({ name }) => name)) }),
            t("eviction.log"),
          ]}
        />
        <Items
          title={t("eviction.lost")}
          items={[
            kind === "job" && ran && t("eviction.progress", { time: ran }),
            kind === "workspace" && t("eviction.notebooks"),
            kind === "service" && t("eviction.requests"),
            t("eviction.memory"),
          ]}
        />
      </SimpleGrid>
    </Section>
  );
}
