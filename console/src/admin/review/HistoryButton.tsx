import { Button, Group, Stack, Text } from "@mantine/core";
import { Download } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { useFormat } from "@/format";
import { Dialog, Loaded, saveFile } from "@/ui";
import { Code } from "../Cell";
import { usePreview } from "../forms/usePreview";

/** Both files come from one answer, so that they agree. */
function Files() {
  const { t } = useTranslation("admin");
  const f = useFormat();
  return (
    <Loaded query={usePreview(["history"], () => call("get", "/api/v1/history"))}>
      {({ site, trace, workloads }) => (
        <Stack>
          <Text>{t("history.about", { workloads: f.number(workloads) })}</Text>
          <Code>tenure simulate site.yaml --trace jobs.csv</Code>
          <Group gap="xs">
            {Object.entries({ "site.yaml": site, "jobs.csv": trace }).map(([name, text]) => (
              <Button
                key={name}
                variant="default"
                leftSection={<Download size={16} />}
                onClick={() => saveFile(name, text)}
              >
                {name}
              </Button>
            ))}
          </Group>
        </Stack>
      )}
    </Loaded>
  );
}

export function HistoryButton() {
  const { t } = useTranslation("admin");
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" leftSection={<Download size={16} />} onClick={() => setOpen(true)}>
        {t("history.title")}
      </Button>
      {open && (
        <Dialog title={t("history.title")} onClose={() => setOpen(false)}>
          <Files />
        </Dialog>
      )}
    </>
  );
}
