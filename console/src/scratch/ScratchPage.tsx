import { Button, Stack } from "@mantine/core";
import { DatabaseZap } from "lucide-react";
import { useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "react-router";
import { type Schema, useGet } from "@/api";
import { useCan } from "@/session";
import { Empty, Loaded, Notice, Page, Section, useUrlParam, useWords } from "@/ui";
import { Columns } from "@/workloads/parts";
import { DiskDialog } from "./DiskDialog";
import { Legend } from "./DiskPicture";
import { EnvironmentPicture } from "./EnvironmentPicture";
import { FileSystems } from "./FileSystems";
import { disksOf, keyOf } from "./scratch";

function NoEnvironments() {
  const { t } = useTranslation("scratch");
  const isAdmin = useCan()("site.manage");
  return (
    <Section>
      <Empty
        icon={DatabaseZap}
        title={t("none.title")}
        hint={t(isAdmin ? "none.begin" : "none.ask")}
        action={
          isAdmin && (
            <Button component={Link} to="/admin/site" variant="default">
              {t("none.siteFile")}
            </Button>
          )
        }
      />
    </Section>
  );
}

function Site({ topology }: { topology: Schema<"Topology"> }) {
  const { t } = useTranslation("scratch");
  const { enabled, default_pool, environments = [], holders = [] } = topology;
  const [opened, open] = useUrlParam("disk");
  const [pick, setPick] = useUrlParam("pick");
  const byId = new Map(holders.map((holder) => [holder.id, holder]));
  const picked = byId.get(Number(pick))?.id;
  const disk = environments.flatMap(disksOf).find((one) => keyOf(one) === opened);
  const picture = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (picked === undefined) return;
    const first = picture.current?.querySelector("[data-mark]:not([data-faded])");
    first?.scrollIntoView({ block: "nearest" });
  }, [picked]);
  return (
    <>
      {!enabled && <Notice tone="warning">{t("disabled")}</Notice>}
      <Columns>
        <Stack ref={picture}>
          <Legend />
          {environments.map((environment) => (
            <EnvironmentPicture
              key={environment.name}
              environment={environment}
              defaultPool={default_pool}
              holders={byId}
              picked={picked}
              onOpen={(one) => open(keyOf(one))}
            />
          ))}
        </Stack>
        <FileSystems
          holders={holders}
          picked={picked}
          onPick={(id) => setPick(id === picked ? "" : String(id))}
        />
      </Columns>
      {disk && (
        <DiskDialog disk={disk} holder={byId.get(disk.holder ?? 0)} onClose={() => open("")} />
      )}
    </>
  );
}

export default function ScratchPage() {
  const { t } = useTranslation("scratch");
  const word = useWords();
  const topology = useGet("/api/v1/scratch");
  return (
    <Page title={word("nav.scratch")} description={t("about")}>
      <Loaded query={topology}>
        {(found) => (found.environments?.length ? <Site topology={found} /> : <NoEnvironments />)}
      </Loaded>
    </Page>
  );
}
