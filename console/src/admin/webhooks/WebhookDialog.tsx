import { TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { KindChoice } from "@/notifications/KindChoice";
import type { Kind } from "@/notifications/kinds";
import { FormDialog, useApiForm, useWords } from "@/ui";
import { NameSelect } from "../forms/NameSelect";

export function WebhookDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation("admin");
  const word = useWords();
  const form = useApiForm({
    initialValues: { name: "", url: "", group: "", kinds: [] as Kind[] },
    submit: ({ name, url, group, kinds }) =>
      call("post", "/api/v1/webhooks", {
        body: { name: name.trim(), url: url.trim(), group: group || undefined, kinds },
      }),
    success: word("saved"),
    done: onClose,
  });
  return (
    <FormDialog
      form={form}
      title={t("webhooks.add")}
      submitLabel={word("add")}
      size="lg"
      onClose={onClose}
    >
      <TextInput
        label={word("name")}
        description={t("fields.nameHint")}
        required
        autoCapitalize="off"
        data-autofocus
        {...form.getInputProps("name")}
      />
      <TextInput
        label={t("webhooks.url")}
        description={t("webhooks.urlHint")}
        placeholder="https://"
        inputMode="url"
        autoComplete="off"
        required
        {...form.getInputProps("url")}
      />
      <NameSelect
        of="group"
        placeholder={t("everyGroup")}
        clearable
        {...form.getInputProps("group")}
      />
      <KindChoice
        label={t("webhooks.kinds")}
        description={t("webhooks.kindsHint")}
        {...form.getInputProps("kinds")}
      />
    </FormDialog>
  );
}
