import { Button, Center, Stack, Text } from "@mantine/core";
import { Handshake } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/format";
import { WorkloadName } from "@/occupancy/WorkloadName";
import {
  DataTable,
  Empty,
  GroupName,
  Meter,
  Section,
  TextLink,
  useNow,
  useWords,
  When,
} from "@/ui";
import type { Loan } from "./loans";

const step = 20;

export function Amount({ loan }: { loan: Loan }) {
  const f = useFormat();
  return (
    <>
      <b>{f.number(loan.gpus)}</b>
      <Text size="xs" c="dimmed">
        {[loan.cpus > 0 && f.cpus(loan.cpus), loan.memory > 0 && f.bytes(loan.memory)]
          .filter(Boolean)
          .join(", ")}
      </Text>
    </>
  );
}

function Due({ loan }: { loan: Loan }) {
  const { t } = useTranslation("loans");
  const f = useFormat();
  const now = useNow();
  const likely = loan.likely_return && (
    <Text size="xs" c="dimmed">
      {t("likelyBack", { time: f.near(loan.likely_return) })}
    </Text>
  );
  if (!loan.expected_return) {
    return (
      <>
        <Text c="dimmed">{t("noEnd")}</Text>
        {likely}
      </>
    );
  }
  const [start, due] = [Date.parse(loan.start), Date.parse(loan.expected_return)];
  const span = f.duration(Math.abs(due - now) / 1000);
  return (
    <Stack gap={4} maw={180}>
      <time dateTime={loan.expected_return} title={f.dateTime(due)}>
        {due > now ? t("dueIn", { time: span }) : t("overdue", { by: span })}
      </time>
      <Meter
        label={t("elapsed")}
        value={Math.max(0, now - start)}
        max={due - start}
        color="var(--loan)"
      />
      {likely}
    </Stack>
  );
}

interface Props {
  side: "out" | "in";
  group: string;
  loans: Loan[];
}

/** A group's open loans on one side: what it has lent, or what it has borrowed. */
export function OpenLoans({ side, group, loans }: Props) {
  const { t } = useTranslation("loans");
  const word = useWords();
  const [shown, setShown] = useState(step);
  const title = t(`${side}.title`, { group });
  const picture = loans[0] && (
    <TextLink to={`/occupancy?${new URLSearchParams({ pool: loans[0].pool, group })}`}>
      {t("onCards")}
    </TextLink>
  );
  return (
    <Section flush title={title} description={t(`${side}.about`)} actions={picture}>
      <DataTable
        label={title}
        rows={loans.slice(0, shown)}
        rowKey={(loan) => loan.id}
        empty={<Empty icon={Handshake} title={t("nothingLent")} hint={t("nothingLentHint")} />}
        columns={[
          {
            title: t(side === "out" ? "borrower" : "lender"),
            cell: (loan) => (
              <>
                <GroupName name={side === "out" ? loan.borrower : loan.lender} />
                <Text size="xs" c="dimmed" hiddenFrom="sm">
                  {loan.user} · {loan.name}
                </Text>
              </>
            ),
          },
          { title: word("user"), cell: (loan) => loan.user, wide: true },
          {
            title: t("workload"),
            cell: (loan) => <WorkloadName id={loan.workload} name={loan.name} />,
            wide: true,
          },
          { title: word("gpus"), cell: (loan) => <Amount loan={loan} />, numeric: true },
          { title: t("began"), cell: (loan) => <When time={loan.start} />, wide: true },
          { title: t("due"), cell: (loan) => <Due loan={loan} /> },
        ]}
      />
      {loans.length > shown && (
        <Center p="sm">
          <Button variant="default" onClick={() => setShown(shown + step)}>
            {word("loadMore")}
          </Button>
        </Center>
      )}
    </Section>
  );
}
