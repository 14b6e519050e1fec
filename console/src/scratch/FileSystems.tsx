import { Button, Group, Stack, Switch, Text, Title, Tooltip } from "@mantine/core";
import { FolderClock } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useList } from "@/api";
import { useFormat } from "@/format";
import { Empty, Loaded, Section, TextLink, useUrlParam, useWords } from "@/ui";
import { Life, PhaseTag } from "./Life";
import classes from "./Life.module.css";
import { type Holder, holderStyle, markOf, useJobName } from "./scratch";
import { KeptActions } from "./Steering";

interface CardProps {
  scratch: Holder;
  isPicked: boolean;
  /** Only for one that has disks. */
  onPick?: () => void;
}

function Card({ scratch, isPicked, onPick }: CardProps) {
  const { t } = useTranslation("scratch");
  const format = useFormat();
  const job = useJobName()(scratch);
  const { id, user, phase, pool, capacity } = scratch;
  const isFollowed = capacity !== undefined;
  return (
    <article
      className={classes.card}
      style={holderStyle(id)}
      aria-label={job}
      data-picked={isPicked || undefined}
      data-kept={phase === "kept" || undefined}
    >
      <div className={classes.heading}>
        {onPick && (
          <Tooltip label={t("list.pick")}>
            <button
              type="button"
              className={classes.mark}
              aria-label={`${markOf(scratch)}: ${t("list.pick")}`}
              aria-pressed={isPicked}
              onClick={onPick}
            >
              {markOf(scratch)}
            </button>
          </Tooltip>
        )}
        <div>
          {isFollowed ? (
            <TextLink to={`/scratch/${id}`}>{job}</TextLink>
          ) : (
            <Text fw={540}>{job}</Text>
          )}
          <Text c="dimmed" fz="xs">
            {isFollowed ? [user, pool, format.bytes(capacity)].join(" · ") : user}
          </Text>
        </div>
        <PhaseTag phase={phase} />
      </div>
      <Life scratch={scratch} brief />
      {phase === "kept" && <KeptActions scratch={scratch} size="xs" />}
    </article>
  );
}

const urgencyOf = ({ phase }: Holder) => (phase === "kept" ? 0 : phase === "destroyed" ? 2 : 1);

/** Those that the user may follow, with the others that hold disks. The kept ones come first. */
function merged(holders: Holder[], followed: Holder[]) {
  const byId = new Map([...holders, ...followed].map((one) => [one.id, one]));
  return [...byId.values()].sort((a, b) => urgencyOf(a) - urgencyOf(b) || a.id - b.id);
}

interface Props {
  holders: Holder[];
  picked: number | undefined;
  onPick: (id: number) => void;
}

export function FileSystems({ holders, picked, onPick }: Props) {
  const { t } = useTranslation("scratch");
  const word = useWords();
  const [show, setShow] = useUrlParam("show");
  const all = show === "all";
  const live = useList("/api/v1/scratch/file-systems");
  const ever = useList("/api/v1/scratch/file-systems", { query: { all } }, { enabled: all });
  const list = all ? ever : live;
  const withDisks = new Set(holders.map(({ id }) => id));

  function cards(followed: Holder[]) {
    // The list of all begins with the oldest, so its first pages may lack the live ones.
    const shown = merged(holders, [...followed, ...(live.data ?? [])]);
    if (shown.length === 0) {
      return (
        <Section>
          <Empty icon={FolderClock} title={t("list.none")} hint={t("list.noneHint")} />
        </Section>
      );
    }
    return shown.map((one) => (
      <Card
        key={one.id}
        scratch={one}
        isPicked={one.id === picked}
        onPick={withDisks.has(one.id) ? () => onPick(one.id) : undefined}
      />
    ));
  }

  return (
    <Stack component="section">
      <Group justify="space-between" gap="xs" mih={28}>
        <Title order={2}>{t("list.title")}</Title>
        <Switch
          size="xs"
          label={t("list.all")}
          checked={all}
          onChange={(event) => setShow(event.currentTarget.checked ? "all" : "")}
        />
      </Group>
      <Loaded query={list}>{cards}</Loaded>
      {list.hasNextPage && (
        <Button
          variant="default"
          loading={list.isFetchingNextPage}
          onClick={() => void list.fetchNextPage()}
        >
          {word("loadMore")}
        </Button>
      )}
    </Stack>
  );
}
