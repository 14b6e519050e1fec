import { Button, Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { useGet, useList } from "@/api";
import { useFormat } from "@/format";
import { useCan } from "@/session";
import { Facts, GroupName, Loaded, Section, TextLink, useWords } from "@/ui";
import { ProjectAllowance } from "@/usage/ProjectAllowance";
import { ProjectTree } from "./ProjectTree";
import { type Project, projectUrl } from "./tree";
import { useAmountsText } from "./useAmountsText";

function PlanFacts({ name }: { name: string }) {
  const { t } = useTranslation("projects");
  const word = useWords();
  const f = useFormat();
  const amounts = useAmountsText();
  const span = (seconds?: number) => seconds !== undefined && f.duration(seconds);
  return (
    <Loaded query={useGet("/api/v1/plans/{plan}", { path: { plan: name } })}>
      {(plan) => (
        <Facts
          items={[
            [word("name"), plan.name],
            [t("plan.cap"), amounts(plan)],
            [t("plan.models"), plan.models?.join(", ") || t("plan.any")],
            [t("plan.queues"), plan.queues?.join(", ")],
            [
              t("plan.windows"),
              !!plan.windows?.length && `${plan.windows.join("; ")} (${plan.timezone ?? "UTC"})`,
            ],
            [t("plan.defaultLimit"), span(plan.default_time_limit)],
            [t("plan.longestLimit"), span(plan.longest_time_limit)],
            [t("plan.idleLimit"), span(plan.idle_limit)],
          ]}
        />
      )}
    </Loaded>
  );
}

export function AskButton({ kind, project }: { kind: "plan" | "quota"; project: string }) {
  const { t } = useTranslation("projects");
  return (
    useCan()("requests.for_project", { project }) && (
      <Button
        variant="default"
        component={Link}
        to={`/requests/new?${new URLSearchParams({ kind, project })}`}
      >
        {t(`ask.${kind}`)}
      </Button>
    )
  );
}

export function Overview({ project }: { project: Project }) {
  const { t } = useTranslation("projects");
  const word = useWords();
  const amounts = useAmountsText();
  const { name, parent, owner } = project;
  const site = useGet("/api/v1/settings", undefined, { enabled: !!owner });
  const { group, plan } = owner ? (site.data?.personal_projects ?? {}) : project;
  const family = useList("/api/v1/projects", { query: { under: name } });
  return (
    <>
      <Section title={t("settings")}>
        <Facts
          items={[
            [t("paidBy"), group && <GroupName name={group} />],
            [t("parent"), parent && <TextLink to={projectUrl(parent)}>{parent}</TextLink>],
            [t("owner"), owner],
            [t("quotas.each"), amounts(project.per_user)],
          ]}
        />
      </Section>
      <Section
        title={word("plan")}
        description={t(owner ? "personalAbout" : "planHint")}
        actions={!owner && <AskButton kind="plan" project={name} />}
      >
        {plan ? (
          <PlanFacts name={plan} />
        ) : (
          <Text c="dimmed">{t(parent ? "plan.noneNested" : "plan.none")}</Text>
        )}
      </Section>
      <ProjectAllowance project={project} />
      {(family.data?.length ?? 0) > 1 && (
        <Section flush title={t("nested")} description={t("parentHint")}>
          <ProjectTree label={t("nested")} query={family} empty={null} />
        </Section>
      )}
    </>
  );
}
