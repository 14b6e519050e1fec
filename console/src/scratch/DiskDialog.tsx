import { Code, Stack, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { useCan } from "@/session";
import { Dialog, Facts, Form, Notice, sentence, Tag, useApiForm, useWords } from "@/ui";
import { PhaseTag } from "./Life";
import { type Disk, type Holder, nameOf, useJobName } from "./scratch";

const tones = { free: "success", held: "info", refused: "danger", unchecked: "neutral" } as const;

function Wipe({ disk, onClose }: { disk: Disk; onClose: () => void }) {
  const { t } = useTranslation("scratch");
  const { server, path } = disk;
  const name = nameOf(disk);
  const form = useApiForm({
    initialValues: { typed: "" },
    validate: { typed: (typed) => (typed.trim() === name ? null : t("wipe.mismatch")) },
    submit: () => call("post", "/api/v1/scratch/wipes", { body: { server, path } }),
    success: t("wipe.done", { name }),
    done: onClose,
  });
  return (
    <Form form={form} submitLabel={t("wipe.label")} danger onCancel={onClose}>
      <Notice tone="warning" title={t("wipe.title")}>
        {t("wipe.body")}
      </Notice>
      <TextInput
        label={t("wipe.type", { name })}
        autoComplete="off"
        autoCapitalize="off"
        spellCheck={false}
        {...form.getInputProps("typed")}
      />
    </Form>
  );
}

interface Props {
  disk: Disk;
  holder: Holder | undefined;
  onClose: () => void;
}

export function DiskDialog({ disk, holder, onClose }: Props) {
  const { t } = useTranslation("scratch");
  const word = useWords();
  const can = useCan();
  const jobName = useJobName();
  const { server, path, state, objection } = disk;
  return (
    <Dialog title={t("disk.on", { disk: nameOf(disk), server })} onClose={onClose}>
      <Stack>
        <Facts
          items={[
            [t("disk.path"), <Code key="path">{path}</Code>],
            [
              word("state"),
              <Tag key="state" tone={tones[state]}>
                {t(`states.${state}`)}
              </Tag>,
            ],
            [t("disk.objection"), objection && sentence(objection)],
            [t("disk.holder"), holder && jobName(holder)],
            [word("user"), holder?.user],
            [t("phase"), holder && <PhaseTag phase={holder.phase} />],
          ]}
        />
        {state === "unchecked" && <Notice>{t("disk.uncheckedHint")}</Notice>}
        {state === "refused" && can("scratch.manage") && <Wipe disk={disk} onClose={onClose} />}
      </Stack>
    </Dialog>
  );
}
