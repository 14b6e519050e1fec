// The two tables of a deployment's page.

import { Code, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { DataTable, Section, StateBadge, TextLink, useWords } from "@/ui";
import { ClaimState } from "./claims/ClaimState";
import { type Deployment, useClaims } from "./holdings";
import { useClaimSize } from "./parts";

export function Pods({ deployment: { pods = [], retry_at } }: { deployment: Deployment }) {
  const { t } = useTranslation(["deployments", "workloads"]);
  const word = useWords();
  if (pods.length === 0) return null;
  return (
    <Section flush title={t("pods.title")}>
      <DataTable
        label={t("pods.title")}
        rows={pods}
        rowKey={({ name }) => name}
        columns={[
          {
            title: word("name"),
            cell: ({ name, workload }) =>
              workload ? <TextLink to={`/workloads/${workload}`}>{name}</TextLink> : name,
          },
          {
            title: word("state"),
            cell: ({ state, workload }) => (
              <>
                <StateBadge state={state} />
                {!workload && (
                  <Text c="dimmed" fz={13} mt={4}>
                    {t(retry_at ? "pods.paused" : "pods.gated")}
                  </Text>
                )}
              </>
            ),
          },
          {
            title: word("actions"),
            actions: true,
            cell: ({ workload }) =>
              workload && (
                <TextLink to={`/workloads/${workload}/log`}>{t("workloads:tabs.log")}</TextLink>
              ),
          },
        ]}
      />
    </Section>
  );
}

export function Slots({ deployment: { project, claims = {} } }: { deployment: Deployment }) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const sizeOf = useClaimSize();
  const known = useClaims(project).data;
  const rows = Object.entries(claims).map(([slot, name]) => ({
    slot,
    name,
    claim: known?.find((claim) => claim.name === name),
  }));
  if (rows.length === 0) return null;
  return (
    <Section flush title={t("slots")}>
      <DataTable
        label={t("slots")}
        rows={rows}
        rowKey={({ slot }) => slot}
        columns={[
          { title: t("slot"), cell: ({ slot }) => <Code>{slot}</Code> },
          {
            title: word("kinds.claim"),
            cell: ({ name, claim }) => (
              <>
                <Text fw={540}>{name}</Text>
                <Text c="dimmed" fz={12.5}>
                  {claim && sizeOf(claim)}
                </Text>
              </>
            ),
          },
          { title: word("state"), cell: ({ claim }) => claim && <ClaimState claim={claim} /> },
        ]}
      />
    </Section>
  );
}
