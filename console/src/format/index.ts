// Numbers, sizes and times as the reader's language writes them.

import i18next, { type TFunction } from "i18next";
import { useMemo } from "react";
import { useLanguage } from "@/i18n/useLanguage";

type Moment = string | number | Date;

const timeUnits = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

const monthAndDay = { month: "short", day: "numeric" } as const;

const isToday = (date: Date) => date.toDateString() === new Date().toDateString();

/** Intl's formatters are slow to make, and a page uses few of them. */
function once<Made>(make: () => Made): () => Made {
  let made: Made | undefined;
  return () => (made ??= make());
}

function formatsFor(language: string, t: TFunction) {
  // A reader of British English gets British dates.
  const locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`)) ?? language;
  const numbers = (options: Intl.NumberFormatOptions) => {
    const made = once(() => new Intl.NumberFormat(locale, options));
    return (value: number) => made().format(value);
  };
  const clock = (options: Intl.DateTimeFormatOptions) => {
    const made = once(() => new Intl.DateTimeFormat(locale, options));
    return (moment: Moment) => made().format(new Date(moment));
  };
  const decimal = numbers({ maximumFractionDigits: 3 });
  const rounded = numbers({ maximumFractionDigits: 1 });
  const relative = once(() => new Intl.RelativeTimeFormat(locale, { style: "short" }));
  const list = once(() => new Intl.ListFormat(locale));
  const hours = once(() => new Intl.DateTimeFormat(locale, { timeStyle: "short" }));
  const days = once(
    () => new Intl.DateTimeFormat(locale, { ...monthAndDay, hour: "numeric", minute: "2-digit" }),
  );
  const spans = timeUnits.map(([unit, seconds]) => ({
    seconds,
    format: numbers({ style: "unit", unit }),
  }));

  /** The two largest units: "1 hr 30 min". */
  function duration(seconds: number): string {
    let left = Math.max(0, Math.round(seconds));
    const largest = spans.findIndex((span) => span.seconds <= Math.max(left, 1));
    const parts = spans.slice(largest, largest + 2).flatMap((span, index) => {
      const count = Math.floor(left / span.seconds);
      left %= span.seconds;
      return count > 0 || index === 0 ? [span.format(count)] : [];
    });
    return parts.join(" ");
  }

  return {
    number: decimal,
    rounded,
    /** A site's prices have no currency. */
    cost: numbers({ minimumFractionDigits: 2, maximumFractionDigits: 2 }),
    percent: numbers({ style: "percent" }),
    finePercent: numbers({ style: "percent", maximumFractionDigits: 1 }),
    list: (items: string[]) => list().format(items),
    gpus: (count: number) => t("units.gpus", { count, amount: decimal(count) }),
    cpus: (count: number) => t("units.cpus", { count, amount: decimal(count) }),
    time: clock({ timeStyle: "short" }),
    date: clock({ dateStyle: "medium" }),
    dateTime: clock({ dateStyle: "medium", timeStyle: "short" }),
    exact: clock({ dateStyle: "medium", timeStyle: "medium" }),
    // Usage and terms go by days in UTC.
    utcDate: clock({ dateStyle: "medium", timeZone: "UTC" }),
    utcDay: clock({ ...monthAndDay, timeZone: "UTC" }),
    utcMonth: clock({ year: "numeric", month: "short", timeZone: "UTC" }),

    /** A time or a range of times, with the day unless that is today. */
    near(from: Moment, until = from): string {
      const [first, last] = [new Date(from), new Date(until)];
      return (isToday(first) && isToday(last) ? hours : days)().formatRange(first, last);
    },

    bytes(count: number): string {
      const units = t("units.bytes").split(" ");
      const power = Math.min(Math.floor(Math.log2(Math.max(count, 1)) / 10), units.length - 1);
      return `${rounded(count / 1024 ** power)} ${units[power]}`;
    },

    duration,
    /** For a mean, whose seconds matter only if it is short. */
    roughDuration: (seconds: number) =>
      duration(seconds < 300 ? seconds : Math.round(seconds / 60) * 60),

    relative(moment: Moment, now = Date.now()): string {
      const seconds = (new Date(moment).getTime() - now) / 1000;
      const found = timeUnits.find(([, size]) => Math.abs(seconds) >= Math.max(size, 5));
      return found ? relative().format(Math.trunc(seconds / found[1]), found[0]) : t("justNow");
    },
  };
}

export type Formats = ReturnType<typeof formatsFor>;

// Shared, since a table has a user of them in every cell.
const made = new Map<string, Formats>();

export function useFormat(): Formats {
  const language = useLanguage();
  return useMemo(() => {
    const formats = made.get(language) ?? formatsFor(language, i18next.getFixedT(language));
    made.set(language, formats);
    return formats;
  }, [language]);
}
