import { Button } from "@mantine/core";
import { Pencil, Rocket, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, useNavigate, useParams } from "react-router";
import { call, useGet } from "@/api";
import { useCan } from "@/session";
import { Loaded, Page, PageTabs, useConfirm, useWords } from "@/ui";
import { type Config, urlIn, useDeployments } from "../holdings";
import { useBackTo } from "../parts";
import { Changes } from "./Changes";
import { Contents, useRevision } from "./Contents";
import { History } from "./History";

const views = { contents: Contents, history: History, changes: Changes };

function Actions({ config }: { config: Config }) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const can = useCan();
  const confirm = useConfirm();
  const navigate = useNavigate();
  const { project, name } = config;
  const [{ number: revision }] = useRevision(config);
  // A second deployment could not have the same objects, so the first is changed.
  const deployment = useDeployments(project).data?.find((one) => one.config === name)?.name;
  const remove = () =>
    confirm({
      title: t("delete", { name }),
      body: t("configs.deleteAbout"),
      label: word("delete"),
      danger: true,
      action: () =>
        call("delete", "/api/v1/projects/{project}/configs/{name}", {
          path: { project, name },
        }).then(() => navigate(urlIn(project, ["configs"]))),
    });
  return (
    <>
      {can("configs.manage", { project }) && (
        <>
          <Button variant="default" leftSection={<Trash2 size={15} />} onClick={remove}>
            {word("delete")}
          </Button>
          <Button
            variant="default"
            component={Link}
            to={urlIn(project, ["push"], { config: name, revision })}
            leftSection={<Pencil size={15} />}
          >
            {word("edit")}
          </Button>
        </>
      )}
      {can("deployments.manage", { project }) && (
        <Button
          component={Link}
          to={urlIn(project, ["deploy"], { deployment, config: name, revision })}
          leftSection={<Rocket size={16} />}
        >
          {t("deploy.submit")}
        </Button>
      )}
    </>
  );
}

export default function ConfigPage() {
  const { t } = useTranslation("deployments");
  const { project = "", name = "", tab } = useParams();
  const config = useGet("/api/v1/projects/{project}/configs/{name}", { path: { project, name } });
  const names: (keyof typeof views)[] = ["contents", "history"];
  if (useCan()("configs.manage", { project })) names.push("changes");
  const shown = names.find((each) => each === tab) ?? "contents";
  const View = views[shown];
  return (
    <Page
      title={name}
      description={t("config")}
      back={useBackTo(project, "configs")}
      actions={config.isSuccess && <Actions config={config.data} />}
    >
      <Loaded query={config}>
        {(found) => (
          <>
            <PageTabs
              base={urlIn(project, ["configs", name])}
              tabs={names.map((value) => ({ value, label: t(`configs.tabs.${value}`) }))}
              value={shown}
            />
            <View config={found} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
