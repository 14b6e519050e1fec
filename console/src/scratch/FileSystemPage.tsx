import { List, Stack } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";
import { useGet } from "@/api";
import { useFormat } from "@/format";
import { useCan } from "@/session";
import { Facts, Loaded, Notice, Page, Section, TextLink, useWords, When } from "@/ui";
import { Columns } from "@/workloads/parts";
import { Life, PhaseTag } from "./Life";
import { type FileSystem, typeNames, useJobName } from "./scratch";
import { KeptNotice, ReleaseButton } from "./Steering";

function Disks({ scratch: { id, phase, disks = [] } }: { scratch: FileSystem }) {
  const { t } = useTranslation("scratch");
  if (disks.length === 0) return null;
  const servers = [...new Set(disks.map(({ server }) => server))];
  return (
    <Section
      title={t("one.disks")}
      actions={
        phase !== "destroyed" && <TextLink to={`/scratch?pick=${id}`}>{t("one.picture")}</TextLink>
      }
    >
      <Facts
        items={servers.map((server) => [
          server,
          disks
            .filter((disk) => disk.server === server)
            .map(({ path }) => <div key={path}>{path}</div>),
        ])}
      />
    </Section>
  );
}

function Details({ scratch }: { scratch: FileSystem }) {
  const { t } = useTranslation("scratch");
  const word = useWords();
  const format = useFormat();
  const { workload, user, name, pool, type, capacity, clients = [], asked_at, ended_at } = scratch;
  return (
    <Section title={t("one.details")}>
      <Facts
        items={[
          [
            word("kinds.job"),
            workload && <TextLink to={`/workloads/${workload}`}>#{workload}</TextLink>,
          ],
          [word("user"), user],
          [word("name"), name],
          [t("one.type"), type && typeNames[type]],
          [t("one.group"), pool],
          [t("one.capacity"), format.bytes(capacity)],
          [t("one.clients"), format.list(clients)],
          [t("one.asked"), <When key="asked" time={asked_at} />],
          [t("one.ended"), ended_at && <When time={ended_at} />],
        ]}
      />
    </Section>
  );
}

function Shown({ scratch }: { scratch: FileSystem }) {
  const { t } = useTranslation("scratch");
  const word = useWords();
  const can = useCan();
  const job = useJobName()(scratch);
  const { phase, slurm_job, notes = [] } = scratch;
  // Slurm never tells of the end of a job that it has lost.
  const mayBeLost =
    slurm_job !== undefined && !["kept", "destroying", "erasing", "destroyed"].includes(phase);
  return (
    <Page
      title={t("one.title", { job })}
      back={{ to: "/scratch", label: word("nav.scratch") }}
      badges={<PhaseTag phase={phase} />}
      actions={mayBeLost && can("scratch.manage") && <ReleaseButton scratch={scratch} />}
    >
      <KeptNotice scratch={scratch} />
      <Columns>
        <Stack gap="lg">
          <Section title={t("steps.title")}>
            <Life scratch={scratch} />
          </Section>
          {notes.length > 0 && (
            <Notice>
              <List size="md">
                {notes.map((note, index) => (
                  <List.Item key={index}>{note}</List.Item>
                ))}
              </List>
            </Notice>
          )}
          <Disks scratch={scratch} />
        </Stack>
        <Details scratch={scratch} />
      </Columns>
    </Page>
  );
}

export default function FileSystemPage() {
  const path = { scratch: Number(useParams().id) };
  const scratch = useGet("/api/v1/scratch/file-systems/{scratch}", { path });
  return <Loaded query={scratch}>{(found) => <Shown scratch={found} />}</Loaded>;
}
