import { Button, Group, NativeSelect, SimpleGrid, TextInput } from "@mantine/core";
import { X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useUrlParam, useWords } from "@/ui";

const dayMs = 86_400_000;

function useChoice<Value extends string>(
  name: string,
  label: string,
  labels: Record<Value, string>,
) {
  const values = Object.keys(labels) as [Value, ...Value[]];
  const [text, set] = useUrlParam(name, values[0]);
  const value = values.find((known) => known === text) ?? values[0];
  const control = (
    <NativeSelect
      label={label}
      value={value}
      onChange={({ currentTarget }) => set(currentTarget.value)}
      data={values.map((one) => ({ value: one, label: labels[one] }))}
    />
  );
  return [value, control] as const;
}

/** A day in UTC, as the time at which it begins. */
function useDay(name: string, label: string) {
  const [day, set] = useUrlParam(name);
  // Uncontrolled, since a date that is half typed has no value.
  const control = (
    <TextInput
      type="date"
      label={label}
      max="9998-12-31"
      defaultValue={day}
      onChange={({ currentTarget }) => set(currentTarget.value)}
    />
  );
  const time = Date.parse(day);
  return [time >= 0 ? time : undefined, control] as const;
}

function useFilter(name: "group" | "project" | "user") {
  const { t } = useTranslation("usage");
  const word = useWords();
  const [value, set] = useUrlParam(name);
  const filter = `${word(name)}: ${value}`;
  const control = value && (
    <Button
      variant="default"
      size="xs"
      rightSection={<X size={14} />}
      aria-label={t("unfilter", { filter })}
      onClick={() => set(null)}
    >
      {filter}
    </Button>
  );
  return [value || undefined, control] as const;
}

function recentStarts() {
  const now = new Date();
  const [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  return {
    term: undefined,
    week: Date.UTC(year, month, day - 6),
    month: Date.UTC(year, month, day - 29),
    year: Date.UTC(year, month - 11),
  };
}

const timeText = (time: number | undefined) =>
  time === undefined ? undefined : new Date(time).toISOString();

/** What the URL asks of the usage, and the controls that change it. */
export function useQuestion() {
  const { t } = useTranslation("usage");
  const word = useWords();
  const [by, byControl] = useChoice("by", t("by"), {
    group: word("group"),
    project: word("project"),
    user: word("user"),
    tier: t("tier"),
  });
  const [per, perControl] = useChoice("per", t("per"), {
    day: t("steps.day"),
    month: t("steps.month"),
  });
  const [period, periodControl] = useChoice("period", t("period"), {
    term: t("periods.term"),
    week: t("periods.week"),
    month: t("periods.month"),
    year: t("periods.year"),
    custom: t("periods.custom"),
  });
  const [first, firstControl] = useDay("first", t("firstDay"));
  const [last, lastControl] = useDay("last", t("lastDay"));
  const [group, groupControl] = useFilter("group");
  const [project, projectControl] = useFilter("project");
  const [user, userControl] = useFilter("user");
  const isCustom = period === "custom";
  const from = timeText(isCustom ? first : recentStarts()[period]);
  const until = timeText(isCustom && last !== undefined ? last + dayMs : undefined);
  const controls = (
    <>
      <SimpleGrid minColWidth="min(11rem, 45%)" spacing={10}>
        {byControl}
        {perControl}
        {periodControl}
        {isCustom && firstControl}
        {isCustom && lastControl}
      </SimpleGrid>
      {(group || project || user) && (
        <Group gap="xs">
          {groupControl}
          {projectControl}
          {userControl}
        </Group>
      )}
    </>
  );
  return { query: { by, per, from, until, group, project, user }, controls };
}
