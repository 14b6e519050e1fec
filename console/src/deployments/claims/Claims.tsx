import { Button, Text } from "@mantine/core";
import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { useCan } from "@/session";
import { DataTable, Empty, IconButton, kindIcons, Section, useConfirm, useWords, When } from "@/ui";
import { type Claim, useClaims } from "../holdings";
import { DeploymentLinks, useClaimSize } from "../parts";
import { ClaimDialog } from "./ClaimDialog";
import { ClaimState } from "./ClaimState";

export function Claims({ project }: { project: string }) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const confirm = useConfirm();
  const sizeOf = useClaimSize();
  const changeable = useCan()("deployments.manage", { project });
  const [adding, setAdding] = useState(false);

  const actions = ({ name }: Claim) => {
    const title = t("delete", { name });
    const ask = () =>
      confirm({
        title,
        body: t("claims.deleteAbout"),
        label: word("delete"),
        danger: true,
        action: () =>
          call("delete", "/api/v1/projects/{project}/claims/{name}", { path: { project, name } }),
      });
    return changeable && <IconButton icon={Trash2} label={title} danger onClick={ask} />;
  };
  const add = changeable && (
    <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setAdding(true)}>
      {t("claims.add")}
    </Button>
  );

  return (
    <Section flush title={t("claims.title")} description={t("claims.about")} actions={add}>
      <DataTable<Claim>
        label={t("claims.title")}
        query={useClaims(project)}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={kindIcons.claim} title={t("claims.empty")} hint={t("claims.emptyHint")} />
        }
        columns={[
          {
            title: word("name"),
            cell: (claim) => (
              <>
                <Text fw={540}>{claim.name}</Text>
                <Text c="dimmed" fz={12.5}>
                  {sizeOf(claim)}
                </Text>
              </>
            ),
          },
          { title: word("state"), cell: (claim) => <ClaimState claim={claim} /> },
          {
            title: t("usedBy"),
            cell: ({ deployments = [] }) => (
              <DeploymentLinks project={project} names={deployments} />
            ),
          },
          {
            title: word("deviceClass"),
            cell: ({ device_class }) => device_class ?? t("any"),
            wide: true,
          },
          { title: word("created"), cell: (claim) => <When time={claim.created_at} />, wide: true },
          { title: word("actions"), cell: actions, actions: true },
        ]}
      />
      {adding && <ClaimDialog project={project} onClose={() => setAdding(false)} />}
    </Section>
  );
}
