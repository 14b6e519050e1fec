import { Button, Group, Stack, Switch, Text } from "@mantine/core";
import { useInfiniteQuery } from "@tanstack/react-query";
import { BellOff, Check, CheckCheck } from "lucide-react";
import { useTranslation } from "react-i18next";
import { call, type Schema, useAction } from "@/api";
import { projectUrl } from "@/projects/tree";
import {
  DataTable,
  Empty,
  IconButton,
  Page,
  Section,
  Tag,
  TextLink,
  useUrlParam,
  useWords,
  When,
} from "@/ui";
import { tones } from "./kinds";

type Notification = Schema<"Notification">;

const limit = 50;

function useInbox(unread: boolean) {
  return useInfiniteQuery({
    queryKey: ["/api/v1/notifications", "paged", unread],
    queryFn: async ({ pageParam: after }) =>
      (await call("get", "/api/v1/notifications", { query: { unread, limit, after } }))
        .notifications ?? [],
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (rows) => (rows.length < limit ? undefined : rows.at(-1)?.id),
    select: ({ pages }) => pages.flat(),
  });
}

function Message({ notification }: { notification: Notification }) {
  const { t } = useTranslation("notifications");
  const { kind, at, text, read, workload, request, project } = notification;
  return (
    <Stack gap={4}>
      <Group gap="xs">
        <Tag tone={read ? "neutral" : tones[kind]}>{t(`kinds.${kind}`)}</Tag>
        <Text c="dimmed" fz={13}>
          <When time={at} />
          {!read && ` · ${t("unread")}`}
        </Text>
      </Group>
      <Text fw={read ? undefined : 580} style={{ overflowWrap: "anywhere" }}>
        {text}
      </Text>
      <Group gap="2px 16px">
        {workload !== undefined && (
          <TextLink to={`/workloads/${workload}`}>{t("to.workload", { id: workload })}</TextLink>
        )}
        {request !== undefined && (
          <TextLink to={`/requests/${request}`}>{t("to.request", { id: request })}</TextLink>
        )}
        {project && <TextLink to={projectUrl(project)}>{t("to.project", { project })}</TextLink>}
        {kind === "review" && <TextLink to="/admin/review">{t("to.review")}</TextLink>}
      </Group>
    </Stack>
  );
}

export default function NotificationsPage() {
  const { t } = useTranslation("notifications");
  const word = useWords();
  const [unread, setUnread] = useUrlParam("unread");
  const inbox = useInbox(!!unread);
  // Always up to one on the screen, so that one which has just come stays unread.
  const mark = useAction((up_to?: number) =>
    call("post", "/api/v1/notifications/read", { body: { up_to } }),
  );
  const newest = inbox.data?.find(({ read }) => !read);
  return (
    <Page
      title={t("title")}
      description={t("about")}
      actions={
        <>
          <Switch
            label={t("unreadOnly")}
            mr="xs"
            checked={!!unread}
            onChange={({ currentTarget }) => setUnread(currentTarget.checked ? "true" : null)}
          />
          <Button
            variant="default"
            leftSection={<CheckCheck size={16} />}
            disabled={!newest}
            onClick={() => mark.mutate(newest?.id)}
          >
            {t("markAll")}
          </Button>
        </>
      }
    >
      <Section flush>
        <DataTable
          label={t("title")}
          query={inbox}
          rowKey={({ id }) => id}
          empty={
            <Empty icon={BellOff} title={t(unread ? "noneUnread" : "none")} hint={t("noneHint")} />
          }
          columns={[
            { title: t("newestFirst"), cell: (row) => <Message notification={row} /> },
            {
              title: word("actions"),
              actions: true,
              cell: ({ id, read }) =>
                !read && (
                  <IconButton icon={Check} label={t("markUpTo")} onClick={() => mark.mutate(id)} />
                ),
            },
          ]}
        />
      </Section>
    </Page>
  );
}
