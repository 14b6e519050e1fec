import { Stack, TagsInput, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { type Schema, useGet } from "@/api";
import { troubleEveryMs } from "@/deployments/holdings";
import { codeList, OnCluster } from "@/deployments/parts";
import { useCan } from "@/session";
import { Facts, Notice, Page, Section, Tag, useWords } from "@/ui";
import { SettingsForm } from "../forms/SettingsForm";
import { useEditForm } from "../forms/useEditForm";
import { patchSite } from "./patchSite";

type Cluster = Schema<"ClusterView">;

function Status({ cluster }: { cluster: Cluster }) {
  const { t } = useTranslation("admin");
  const word = useWords();
  const { version, trouble, warnings = [], device_classes } = cluster;
  const server = (
    <Tag tone={trouble ? "danger" : "success"}>
      {t(trouble ? "cluster.silent" : "cluster.answers")}
    </Tag>
  );
  return (
    <>
      {trouble && (
        <Notice tone="danger" title={t("cluster.troubled")}>
          {trouble}
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      <Section title={word("state")}>
        <Facts
          items={[
            [t("cluster.apiServer"), server],
            [t("cluster.version"), version],
            [t("cluster.deviceClasses"), codeList(device_classes) || word("none")],
          ]}
        />
      </Section>
    </>
  );
}

function Images({ cluster: { default_image = "", registries = [] } }: { cluster: Cluster }) {
  const { t } = useTranslation("admin");
  const editable = useCan()("site.manage");
  const form = useEditForm({
    stored: { images: { default: default_image, registries } },
    save: ({ images = {} }) => patchSite({ images }),
  });
  return (
    <SettingsForm form={form} editable={editable}>
      <Section title={t("cluster.images")}>
        <Stack>
          <TextInput
            label={t("cluster.defaultImage")}
            description={t("cluster.defaultImageHint")}
            spellCheck={false}
            {...form.getInputProps("images.default")}
          />
          <TagsInput
            label={t("cluster.registries")}
            description={t("cluster.registriesHint")}
            {...form.getInputProps("images.registries")}
          />
        </Stack>
      </Section>
    </SettingsForm>
  );
}

export default function ClusterPage() {
  const { t } = useTranslation("admin");
  const cluster = useGet("/api/v1/cluster", undefined, { everyMs: troubleEveryMs }).data;
  return (
    <Page title={t("cluster.title")} description={t("cluster.about")}>
      <OnCluster>
        {cluster && <Status cluster={cluster} />}
        {cluster && <Images cluster={cluster} />}
      </OnCluster>
    </Page>
  );
}
