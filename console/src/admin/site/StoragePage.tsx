import { Stack, TagsInput, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { call, type Reply, useCluster, useGet } from "@/api";
import { useCan } from "@/session";
import { Loaded, Page, Section } from "@/ui";
import { durationText } from "../forms/drafts";
import { type Bindable, FieldGroup, FieldRow } from "../forms/fields";
import { SettingsForm } from "../forms/SettingsForm";
import { useEditForm } from "../forms/useEditForm";

const laneNames = ["shared-rwx", "legacy-rwx", "fast-rwo"] as const;

interface LaneProps {
  name: (typeof laneNames)[number];
  form: Bindable;
}

function MachineLane({ name, form }: LaneProps) {
  const { t } = useTranslation("admin");
  return (
    <TextInput
      label={name}
      description={t(`storage.laneHints.${name}`)}
      placeholder={t("storage.inData")}
      {...form.getInputProps(`lanes.${name}.folder`)}
    />
  );
}

function ClusterLane({ name, form }: LaneProps) {
  const { t } = useTranslation("admin");
  return (
    <FieldGroup legend={name} hint={t(`storage.laneHints.${name}`)}>
      <FieldRow>
        <TextInput label="StorageClass" {...form.getInputProps(`lanes.${name}.storage_class`)} />
        <TextInput label={t("storage.folder")} {...form.getInputProps(`lanes.${name}.folder`)} />
      </FieldRow>
    </FieldGroup>
  );
}

function StorageFields({ storage }: { storage: Reply<"get", "/api/v1/storage"> }) {
  const { t } = useTranslation("admin");
  const editable = useCan()("storage.manage");
  const cluster = useCluster();
  const Lane = cluster ? ClusterLane : MachineLane;
  const form = useEditForm({
    stored: {
      lanes: Object.fromEntries(
        storage.lanes?.map(({ name, folder = "", storage_class = "" }) => [
          name,
          { folder, storage_class },
        ]) ?? [],
      ),
      host_folders: storage.host_folders ?? [],
      keep_work: durationText(storage.keep_work),
    },
    save({ lanes: changed, ...rest }) {
      // A lane that was emptied is null, and so is `changed` if they all were.
      const lanes = laneNames
        .filter((name) => changed === null || changed?.[name] !== undefined)
        .map((name) => ({ name, ...(changed?.[name] ?? { folder: null, storage_class: null }) }));
      return call("patch", "/api/v1/storage", { body: { ...rest, lanes } });
    },
  });

  return (
    <SettingsForm form={form} editable={editable}>
      <Section
        title={t("storage.lanes")}
        description={t(cluster ? "storage.clusterLanesHint" : "storage.lanesHint")}
      >
        <Stack>
          {laneNames.map((name) => (
            <Lane key={name} name={name} form={form} />
          ))}
        </Stack>
      </Section>
      <Section title={t("storage.work")}>
        <Stack>
          <TagsInput
            label={t("storage.hostFolders")}
            description={t("storage.hostFoldersHint")}
            splitChars={[]}
            {...form.getInputProps("host_folders")}
          />
          <TextInput
            label={t("storage.keepWork")}
            description={t("storage.keepWorkHint")}
            {...form.getInputProps("keep_work")}
          />
        </Stack>
      </Section>
    </SettingsForm>
  );
}

export default function StoragePage() {
  const { t } = useTranslation("admin");
  return (
    <Page title={t("storage.title")} description={t("storage.about")}>
      <Loaded query={useGet("/api/v1/storage")}>
        {(storage) => <StorageFields storage={storage} />}
      </Loaded>
    </Page>
  );
}
