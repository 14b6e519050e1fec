import {
  Button,
  type MantineColorScheme,
  NativeSelect,
  SimpleGrid,
  Stack,
  TextInput,
  useMantineColorScheme,
} from "@mantine/core";
import { SunMoon } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { NewPassword, sameTwice } from "@/entry/NewPassword";
import { useFormat } from "@/format";
import { LanguageSelect } from "@/i18n/LanguageSelect";
import { MailSettings } from "@/notifications/MailSettings";
import { useMe } from "@/session";
import { Facts, FormDialog, Page, Section, useApiForm, useWords } from "@/ui";
import { TokenList } from "./TokenList";

function PasswordDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation("account");
  const form = useApiForm({
    initialValues: { current: "", password: "", again: "" },
    validate: { again: sameTwice },
    submit: ({ current, password }) =>
      call("put", "/api/v1/me/password", { body: { current, password } }),
    success: t("password.changed"),
    done: onClose,
  });
  const title = t("password.change");
  return (
    <FormDialog form={form} title={title} submitLabel={title} onClose={onClose}>
      <TextInput
        label={t("password.current")}
        type="password"
        autoComplete="current-password"
        data-autofocus
        {...form.getInputProps("current")}
      />
      <NewPassword form={form} />
    </FormDialog>
  );
}

function Profile() {
  const { t } = useTranslation(["account", "entry"]);
  const word = useWords();
  const format = useFormat();
  const me = useMe();
  const [changing, setChanging] = useState(false);
  const change = me.source === "local" && (
    <Button variant="default" onClick={() => setChanging(true)}>
      {t("password.change")}
    </Button>
  );
  return (
    <Section title={t("profile")} actions={change}>
      <Facts
        items={[
          [t("entry:userName"), me.name],
          [t("fullName"), me.full_name],
          [t("email"), me.email],
          [word("role"), word(`roles.${me.role}`)],
          [t("source"), t(`sources.${me.source}`)],
          [t("unixAccount"), me.unix_account ?? t("unlinked")],
          [t("tokens.expires"), me.expires_at && format.dateTime(me.expires_at)],
        ]}
      />
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
    </Section>
  );
}

function Preferences() {
  const { t } = useTranslation("account");
  const word = useWords();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const schemes = ["auto", "light", "dark"] as const;
  return (
    <Section title={t("preferences")} description={t("preferencesHint")}>
      <Stack>
        <NativeSelect
          label={t("theme")}
          leftSection={<SunMoon size={16} />}
          value={colorScheme}
          onChange={(event) => setColorScheme(event.currentTarget.value as MantineColorScheme)}
          data={schemes.map((value) => ({ value, label: word(`themes.${value}`) }))}
        />
        <LanguageSelect />
      </Stack>
    </Section>
  );
}

export default function AccountPage() {
  const word = useWords();
  return (
    <Page title={word("nav.account")}>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="lg">
        <Profile />
        <Preferences />
      </SimpleGrid>
      <MailSettings />
      <TokenList user={useMe().name} />
    </Page>
  );
}
