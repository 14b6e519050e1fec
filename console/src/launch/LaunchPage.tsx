import { Select, Stack } from "@mantine/core";
import { useLocalStorage } from "@mantine/hooks";
import { type ReactNode, useEffect, useEffectEvent } from "react";
import { useTranslation } from "react-i18next";
import { useParams } from "react-router";
import { type Schema, useGet } from "@/api";
import { Newcomer } from "@/home/Newcomer";
import { useMe } from "@/session";
import { Loaded, Page, useRefusal, useUrlParam, useWords } from "@/ui";
import { Columns } from "@/workloads/parts";
import { KindLinks, kinds } from "./Choices";
import { Data } from "./Data";
import type { Kind } from "./draft";
import classes from "./Launch.module.css";
import { Market } from "./Market";
import { More } from "./More";
import { Outlook } from "./Outlook";
import { Program } from "./Program";
import { Size } from "./Size";
import { Terms } from "./Terms";
import { useLaunch } from "./useLaunch";

function LaunchForm({
  kind,
  offer,
  project,
}: {
  kind: Kind;
  offer: Schema<"Offer">;
  project: ReactNode;
}) {
  const launch = useLaunch(kind, offer);
  const { ref, unplaced } = useRefusal(launch.form.failure);

  // These were chosen from what another project had on offer.
  const forgetChoices = useEffectEvent(() =>
    launch.change({
      pool: "",
      queue: "",
      models: [],
      mounts: null,
      secrets: [],
      secret_files: [],
      pull_secret: "",
    }),
  );
  useEffect(() => forgetChoices(), [offer.project]);

  return (
    <form
      ref={ref}
      noValidate
      onSubmit={(event) => {
        launch.form.send(event);
        requestAnimationFrame(() =>
          ref.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(),
        );
      }}
    >
      <Columns>
        <Stack gap="lg">
          <Program launch={launch} project={project} />
          <Size launch={launch} />
          <Terms launch={launch} />
          <Data launch={launch} />
          <More launch={launch} />
        </Stack>
        <Stack gap="lg" className={classes.aside}>
          <Outlook launch={launch} refusal={unplaced} />
          <Market launch={launch} />
        </Stack>
      </Columns>
    </form>
  );
}

interface InProjectProps {
  kind: Kind;
  projects: Schema<"MyQuotas">[];
  balances: Schema<"Balance">[];
}

function InProject({ kind, projects, balances }: InProjectProps) {
  const { t } = useTranslation("launch");
  const word = useWords();
  const [linked, setLinked] = useUrlParam("project");
  const [last, setLast] = useLocalStorage({
    key: `tenure-project-${useMe().name}`,
    defaultValue: "",
    getInitialValueInEffect: false,
  });
  const names = projects.map(({ project }) => project);
  // A group with no Min may be unable to run anything, so it is a poor first choice.
  const funded = projects.find(({ group }) =>
    balances.some((it) => it.group === group && it.min.gpus),
  );
  const project = linked || (names.includes(last) ? last : (funded?.project ?? names[0] ?? ""));
  const offer = useGet(
    "/api/v1/projects/{project}/offer",
    { path: { project } },
    { keepPrevious: true },
  );
  const { group, plan } = offer.data ?? {};
  const chooser = (
    <Select
      label={word("project")}
      description={plan ? t("paidWithPlan", { group, plan }) : t("paid", { group })}
      data={[...new Set([...names, project])]}
      searchable={names.length > 8}
      value={project}
      onChange={(name) => {
        setLinked(name);
        setLast(name ?? "");
      }}
    />
  );
  return (
    <Loaded query={offer}>
      {(offered) => <LaunchForm kind={kind} offer={offered} project={chooser} />}
    </Loaded>
  );
}

export default function LaunchPage() {
  const { t } = useTranslation(["launch", "workloads"]);
  const word = useWords();
  const params = useParams();
  const kind = kinds.find((each) => each === params.kind) ?? "workspace";
  const projects = useGet("/api/v1/me/quotas");
  const balances = useGet("/api/v1/balances");
  return (
    <Page title={word("nav.launch")} description={t("about")}>
      <Loaded query={projects} empty={<Newcomer />}>
        {(all) => (
          <>
            <KindLinks current={kind} />
            {!balances.isPending && (
              <InProject kind={kind} projects={all} balances={balances.data ?? []} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
