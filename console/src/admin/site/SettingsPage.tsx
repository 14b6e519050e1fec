import { Stack, Switch, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { type Reply, useGet } from "@/api";
import { useCan } from "@/session";
import { Loaded, Page, Section, useWords } from "@/ui";
import { numberText, sizeText } from "../forms/drafts";
import { FieldGroup, FieldRow } from "../forms/fields";
import { NameSelect } from "../forms/NameSelect";
import { SettingsForm } from "../forms/SettingsForm";
import { useEditForm } from "../forms/useEditForm";
import { patchSite } from "./patchSite";

type Settings = Reply<"get", "/api/v1/settings">;

function draftOf({ personal_projects: personal, exchange }: Settings) {
  return {
    allowsPersonal: personal !== undefined,
    personal_projects: { plan: personal?.plan ?? "", group: personal?.group ?? "" },
    allowsExchange: exchange !== undefined,
    exchange: {
      cpus: numberText(exchange?.cpus),
      memory: sizeText(exchange?.memory),
      storage: sizeText(exchange?.storage),
      share: exchange?.share ?? "",
    },
  };
}

function SettingsFields({ settings }: { settings: Settings }) {
  const { t } = useTranslation("admin");
  const word = useWords();
  const editable = useCan()("site.manage");
  const form = useEditForm({
    stored: draftOf(settings),
    save: (changes, { allowsPersonal, allowsExchange }) =>
      patchSite({
        personal_projects: allowsPersonal ? (changes.personal_projects ?? {}) : null,
        exchange: allowsExchange ? (changes.exchange ?? {}) : null,
      }),
  });

  return (
    <SettingsForm form={form} editable={editable}>
      <Section title={t("settings.personal")} description={t("settings.personalHint")}>
        <Stack>
          <Switch
            label={t("settings.allowPersonal")}
            {...form.getInputProps("allowsPersonal", { type: "checkbox" })}
          />
          {form.values.allowsPersonal && (
            <FieldRow>
              <NameSelect
                of="plan"
                description={t("settings.planHint")}
                {...form.getInputProps("personal_projects.plan")}
              />
              <NameSelect
                of="group"
                description={t("settings.groupHint")}
                {...form.getInputProps("personal_projects.group")}
              />
            </FieldRow>
          )}
        </Stack>
      </Section>
      <Section title={t("settings.exchange")} description={t("settings.exchangeHint")}>
        <Stack>
          <Switch
            label={t("settings.allowExchange")}
            {...form.getInputProps("allowsExchange", { type: "checkbox" })}
          />
          {form.values.allowsExchange && (
            <FieldGroup legend={t("settings.rates")} hint={t("settings.ratesHint")}>
              <FieldRow>
                <TextInput label={word("cpus")} {...form.getInputProps("exchange.cpus")} />
                <TextInput
                  label={word("memory")}
                  description={t("fields.sizeHint")}
                  {...form.getInputProps("exchange.memory")}
                />
                <TextInput label={word("storage")} {...form.getInputProps("exchange.storage")} />
                <TextInput
                  label={t("settings.share")}
                  description={t("settings.shareHint")}
                  placeholder="25%"
                  {...form.getInputProps("exchange.share")}
                />
              </FieldRow>
            </FieldGroup>
          )}
        </Stack>
      </Section>
    </SettingsForm>
  );
}

export default function SettingsPage() {
  const { t } = useTranslation("admin");
  return (
    <Page title={t("settings.title")} description={t("settings.about")}>
      <Loaded query={useGet("/api/v1/settings")}>
        {(settings) => <SettingsFields settings={settings} />}
      </Loaded>
    </Page>
  );
}
