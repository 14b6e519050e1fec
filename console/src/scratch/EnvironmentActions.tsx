import { Button } from "@mantine/core";
import { Play, RefreshCw, Square, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { call, useAction } from "@/api";
import { IconButton, useConfirm, useWords } from "@/ui";
import { disksOf, type Environment } from "./scratch";

export function EnvironmentActions({ environment }: { environment: Environment }) {
  const { t } = useTranslation("scratch");
  const word = useWords();
  const confirm = useConfirm();
  const { name, started } = environment;
  const path = { environment: name };
  const start = useAction(
    () => call("post", "/api/v1/scratch/environments/{environment}/start", { path }),
    { success: t("environment.examined", { name }) },
  );
  const stop = () =>
    confirm({
      title: t("environment.stopTitle", { name }),
      body: t("environment.stopBody"),
      label: t("environment.stop"),
      action: () => call("post", "/api/v1/scratch/environments/{environment}/stop", { path }),
    });
  const remove = () =>
    confirm({
      title: t("environment.deleteTitle", { name }),
      body: t("environment.deleteBody"),
      label: word("delete"),
      danger: true,
      action: () => call("delete", "/api/v1/scratch/environments/{environment}", { path }),
      success: t("environment.deleted", { name }),
    });
  const Icon = started ? Square : Play;
  return (
    <>
      {started ? (
        <IconButton
          icon={RefreshCw}
          label={t("environment.examine")}
          loading={start.isPending}
          onClick={() => start.mutate()}
        />
      ) : (
        <IconButton
          icon={Trash2}
          label={word("delete")}
          danger
          disabled={disksOf(environment).some(({ state }) => state === "held")}
          onClick={remove}
        />
      )}
      <Button
        size="xs"
        variant={started ? "default" : "filled"}
        leftSection={<Icon size={13} />}
        loading={!started && start.isPending}
        onClick={started ? stop : () => start.mutate()}
      >
        {t(started ? "environment.stop" : "environment.start")}
      </Button>
    </>
  );
}
