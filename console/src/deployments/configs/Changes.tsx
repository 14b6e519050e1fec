import { SimpleGrid, Stack } from "@mantine/core";
import { Equal } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useGet } from "@/api";
import { Empty, Loaded, Section, useUrlParam } from "@/ui";
import { type Config, newestOf } from "../holdings";
import { RevisionSelect } from "../parts";
import { DiffListing } from "./Listing";

export function Changes({ config }: { config: Config }) {
  const { t } = useTranslation("deployments");
  const { project, name } = config;
  const [to, setTo] = useUrlParam("to", `${newestOf(config).number}`);
  // The first revision is compared with nothing.
  const [from, setFrom] = useUrlParam("from", Number(to) > 1 ? `${Number(to) - 1}` : "");
  const diff = useGet("/api/v1/projects/{project}/configs/{name}/diff", {
    path: { project, name },
    query: { from: from || undefined, to },
  });
  return (
    <Section>
      <Stack>
        <SimpleGrid cols={{ base: 1, xs: 2 }} maw="36rem">
          <RevisionSelect
            config={config}
            label={t("configs.from")}
            placeholder={t("configs.nothing")}
            value={from || null}
            onChange={setFrom}
          />
          <RevisionSelect config={config} label={t("configs.to")} value={to} onChange={setTo} />
        </SimpleGrid>
        <Loaded query={diff}>
          {(text) =>
            text ? (
              <DiffListing label={t("configs.tabs.changes")} text={text} />
            ) : (
              <Empty icon={Equal} title={t("configs.same")} />
            )
          }
        </Loaded>
      </Stack>
    </Section>
  );
}
