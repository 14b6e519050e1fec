import { Stack } from "@mantine/core";
import { Download, Lock } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useGet } from "@/api";
import {
  Empty,
  Facts,
  IconButton,
  Loaded,
  saveFile,
  Section,
  useUrlParam,
  useWords,
  When,
} from "@/ui";
import { Columns } from "@/workloads/parts";
import { type Config, newestOf, type Revision, revisionOf } from "../holdings";
import { codeList, RevisionSelect, Version } from "../parts";
import { Listing } from "./Listing";

/** The one that the URL names, or else the newest. */
export function useRevision(config: Config) {
  const newest = newestOf(config);
  const [named, choose] = useUrlParam("revision", `${newest.number}`);
  return [revisionOf(config, named) ?? newest, choose] as const;
}

export function useText({ project, name }: Config, { version }: Revision) {
  return useGet("/api/v1/projects/{project}/configs/{name}/versions/{version}", {
    path: { project, name, version },
  });
}

function VersionText({ config, revision }: { config: Config; revision: Revision }) {
  const { t } = useTranslation(["deployments", "workloads"]);
  const query = useText(config, revision);
  const { data } = query;
  const file = `${config.name}.yaml`;
  const download = data && (
    <IconButton
      icon={Download}
      label={t("workloads:log.download")}
      onClick={() => saveFile(file, data)}
    />
  );
  return (
    <Section title={file} actions={download}>
      <Loaded query={query}>{(text) => <Listing label={file} text={text} />}</Loaded>
    </Section>
  );
}

export function Contents({ config }: { config: Config }) {
  const { t } = useTranslation(["deployments", "workloads"]);
  const word = useWords();
  // Not `useCan`, which says no until the server has answered.
  const held = useGet("/api/v1/me/permissions", { query: { project: config.project } });
  const [revision, choose] = useRevision(config);
  return (
    <Columns>
      <Loaded query={held}>
        {({ permissions = [] }) =>
          permissions.includes("configs.manage") ? (
            <VersionText config={config} revision={revision} />
          ) : (
            <Section>
              <Empty icon={Lock} title={t("configs.closed")} hint={t("configs.closedHint")} />
            </Section>
          )
        }
      </Loaded>
      <Section title={t("workloads:details.title")}>
        <Stack>
          <RevisionSelect config={config} value={`${revision.number}`} onChange={choose} />
          <Facts
            items={[
              [t("version"), <Version version={revision.version} />],
              [word("user"), revision.user],
              [t("configs.pushed"), <When time={revision.at} />],
              [t("slots"), codeList(revision.slots) || word("none")],
              [t("objects"), codeList(revision.objects)],
            ]}
          />
        </Stack>
      </Section>
    </Columns>
  );
}
