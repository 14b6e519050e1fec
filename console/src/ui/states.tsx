// What a view shows in place of its data, and the notices beside it.

import { Button, Skeleton, Stack, Text } from "@mantine/core";
import {
  CircleAlert,
  CircleCheck,
  CloudOff,
  Inbox,
  Info,
  Lock,
  type LucideIcon,
  SearchX,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { isRefusal } from "@/api";
import { sentence } from "./sentence";
import classes from "./states.module.css";
import { toneStyle } from "./tags";
import { useWords } from "./useWords";

export function Loading() {
  const word = useWords();
  return (
    <Stack gap="sm" p="lg" role="status" aria-busy aria-label={word("loading")}>
      {["40%", "100%", "75%"].map((width) => (
        <Skeleton key={width} height={14} width={width} />
      ))}
    </Stack>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: ReactNode;
  hint?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon = Inbox, title, hint, action }: EmptyProps) {
  return (
    <div className={classes.empty}>
      <span className={classes.emblem}>
        <Icon size={20} />
      </span>
      <Text fw={580}>{title}</Text>
      {hint && (
        <Text c="dimmed" maw="28rem">
          {hint}
        </Text>
      )}
      {action && <div className={classes.action}>{action}</div>}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry?: () => unknown }) {
  const word = useWords();
  const status = isRefusal(error) ? error.status : 0;
  const [icon, title] =
    status === 403
      ? [Lock, word("failure.forbidden")]
      : status === 404
        ? [SearchX, word("failure.missing")]
        : [CloudOff, word("failure.other")];
  const again = retry && !status && (
    <Button variant="default" onClick={() => retry()}>
      {word("retry")}
    </Button>
  );
  return (
    <div role="alert">
      <Empty icon={icon} title={title} hint={sentence(error.message)} action={again} />
    </div>
  );
}

export interface Fetched<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

interface LoadedProps<Data> {
  query: Fetched<Data>;
  /** Shown for an empty list. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** While the server is away the last answer stays. Once access is refused, it goes. */
export function Loaded<Data>({ query, empty, children }: LoadedProps<Data>) {
  const { data, error } = query;
  if (error && (data === undefined || isRefusal(error))) {
    return <Failure error={error} retry={query.refetch} />;
  }
  if (data === undefined) return <Loading />;
  return empty && Array.isArray(data) && data.length === 0 ? empty : children(data);
}

const noticeIcons = {
  info: Info,
  warning: TriangleAlert,
  danger: CircleAlert,
  success: CircleCheck,
};

interface NoticeProps {
  tone?: keyof typeof noticeIcons;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = "info", title, action, children }: NoticeProps) {
  const Icon = noticeIcons[tone];
  return (
    <div
      className={classes.notice}
      style={toneStyle(tone)}
      role={tone === "danger" ? "alert" : "note"}
    >
      <Icon size={18} />
      <div className={classes.noticeBody}>
        <div>
          {title && <Text fw={600}>{title}</Text>}
          {typeof children === "string" ? sentence(children) : children}
        </div>
        {action}
      </div>
    </div>
  );
}
