import { useTranslation } from "react-i18next";
import { call, useGet } from "@/api";
import { useMe } from "@/session";
import { Form, Loaded, Section, useApiForm, useWords } from "@/ui";
import { KindChoice } from "./KindChoice";
import { type Kind, kinds } from "./kinds";

const allBut = (some: Kind[]) => kinds.filter((kind) => !some.includes(kind));

function MailForm({ unwanted }: { unwanted: Kind[] }) {
  const { t } = useTranslation("notifications");
  const word = useWords();
  const form = useApiForm({
    initialValues: { wanted: allBut(unwanted) },
    submit: ({ wanted }) =>
      call("put", "/api/v1/notifications/settings", { body: { no_mail: allBut(wanted) } }),
    success: word("saved"),
  });
  return (
    <Form form={form} submitLabel={word("save")}>
      <KindChoice label={t("mail.kinds")} {...form.getInputProps("wanted")} />
    </Form>
  );
}

export function MailSettings() {
  const { t } = useTranslation("notifications");
  const { email } = useMe();
  return (
    <Section
      title={t("mail.title")}
      description={email ? t("mail.about", { email }) : t("mail.noAddress")}
    >
      <Loaded query={useGet("/api/v1/notifications/settings")}>
        {({ no_mail = [] }) => <MailForm unwanted={no_mail} />}
      </Loaded>
    </Section>
  );
}
