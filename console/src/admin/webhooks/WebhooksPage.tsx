import { Text } from "@mantine/core";
import { Webhook } from "lucide-react";
import { useTranslation } from "react-i18next";
import { call, useGet } from "@/api";
import { useFormat } from "@/format";
import { DataTable, Empty, GroupName, Page, Section, sentence, Tag, useWords } from "@/ui";
import { Cell, Code, Quiet } from "../Cell";
import { AddButton, DeleteButton } from "../forms/entries";
import { WebhookDialog } from "./WebhookDialog";

export default function WebhooksPage() {
  const { t } = useTranslation(["admin", "notifications"]);
  const word = useWords();
  const f = useFormat();
  const webhooks = useGet("/api/v1/webhooks", undefined, { everyMs: 10_000 });
  return (
    <Page
      title={t("webhooks.title")}
      description={t("webhooks.about")}
      actions={
        <AddButton
          label={t("webhooks.add")}
          dialog={(close) => <WebhookDialog onClose={close} />}
        />
      }
    >
      <Section flush>
        <DataTable
          label={t("webhooks.title")}
          query={webhooks}
          rowKey={({ name }) => name}
          empty={<Empty icon={Webhook} title={t("webhooks.none")} hint={t("webhooks.noneHint")} />}
          columns={[
            {
              title: word("name"),
              cell: ({ name, host }) => <Cell under={<Code>{host}</Code>}>{name}</Cell>,
            },
            {
              title: word("group"),
              wide: true,
              cell: ({ group }) => (group ? <GroupName name={group} /> : t("everyGroup")),
            },
            {
              title: t("webhooks.kinds"),
              wide: true,
              cell: ({ kinds = [] }) =>
                kinds.map((kind) => t(`notifications:kinds.${kind}`)).join(" · ") || word("all"),
            },
            {
              title: t("webhooks.unsent"),
              cell: ({ unsent, trouble }) => (
                <>
                  {unsent > 0 ? (
                    <Tag tone={trouble ? "danger" : "info"}>{f.number(unsent)}</Tag>
                  ) : (
                    <Quiet>{word("none")}</Quiet>
                  )}
                  {trouble && (
                    <Text
                      c="var(--danger)"
                      fz={12.5}
                      maw="20rem"
                      style={{ overflowWrap: "anywhere" }}
                    >
                      {sentence(trouble)}
                    </Text>
                  )}
                </>
              ),
            },
            {
              title: word("actions"),
              actions: true,
              cell: ({ name }) => (
                <DeleteButton
                  name={name}
                  consequence={t("webhooks.deleteHint")}
                  remove={() =>
                    call("delete", "/api/v1/webhooks/{webhook}", { path: { webhook: name } })
                  }
                />
              ),
            },
          ]}
        />
      </Section>
    </Page>
  );
}
