// What to run: a workspace's program, a job's command or script, or a service's server.

import {
  Button,
  FileButton,
  Group,
  SegmentedControl,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from "@mantine/core";
import { Upload } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { useTranslation } from "react-i18next";
import { Notice, Section, useWords } from "@/ui";
import { Choices } from "./Choices";
import { emptyDraft, runsScript } from "./draft";
import { Image } from "./Image";
import classes from "./Launch.module.css";
import { textOf } from "./scriptFile";
import type { Launch } from "./useLaunch";

export const codeInput = {
  className: classes.mono,
  autosize: true,
  spellCheck: false,
  autoCapitalize: "off",
};

function Workspace({ launch: { programs, draft, change } }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  const options = (programs?.programs ?? []).map(({ program, title, version }) => ({
    value: program,
    title,
    about: version ? t(`programs.${program}`) : t("programs.missing"),
    disabled: !version,
  }));
  return (
    <>
      <Choices
        label={t("programs.label")}
        options={options}
        value={draft.program}
        onChange={(program) => change({ program })}
      />
      {programs && !draft.program && <Notice tone="warning">{programs.advice}</Notice>}
    </>
  );
}

function Job({ launch }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  const { draft, input, change, form } = launch;
  const forget = useRef<() => void>(null);

  function choose(source: "command" | "script") {
    // A script's own #SBATCH lines give the size, unless another was typed.
    const untouched = source === "script" ? emptyDraft.gpus : "";
    const gpus = source === "script" ? "" : emptyDraft.gpus;
    change({ source, gpus: draft.gpus === untouched ? gpus : draft.gpus });
  }

  async function load(file: File | null) {
    forget.current?.();
    if (!file) return;
    const read = await textOf(file);
    if ("fault" in read)
      form.setFieldError("script", t(`faults.${read.fault}`, { name: file.name }));
    else change({ script: read.text, script_name: file.name });
  }

  const sources = (["command", "script"] as const).map((value) => ({
    value,
    label: t(`sources.${value}`),
  }));
  return (
    <>
      <Group justify="space-between">
        <SegmentedControl
          aria-label={t("sources.label")}
          data={sources}
          value={draft.source}
          onChange={choose}
        />
        {draft.source === "script" && (
          <FileButton
            resetRef={forget}
            onChange={load}
            inputProps={{ "aria-label": t("script.upload") }}
          >
            {(props) => (
              <Button {...props} variant="default" leftSection={<Upload size={15} />}>
                {t("script.upload")}
              </Button>
            )}
          </FileButton>
        )}
      </Group>
      {runsScript("job", draft) ? (
        <>
          <Textarea
            {...codeInput}
            label={t("script.label")}
            description={t("script.hint")}
            placeholder={
              "#!/bin/bash\n#SBATCH --gpus=2\n#SBATCH --time=4:00:00\nsrun python train.py"
            }
            minRows={6}
            maxRows={18}
            {...input("script")}
          />
          <TextInput label={t("script.arguments")} {...input("arguments")} />
        </>
      ) : (
        <Textarea
          {...codeInput}
          label={t("command.label")}
          description={t("command.job")}
          placeholder="python train.py --epochs 10"
          minRows={2}
          maxRows={12}
          {...input("command")}
        />
      )}
    </>
  );
}

function Service({ launch: { input } }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  return (
    <>
      <Textarea
        {...codeInput}
        label={t("command.label")}
        description={t("command.service")}
        placeholder="python -m http.server $PORT"
        minRows={2}
        maxRows={12}
        {...input("command")}
      />
      <SimpleGrid cols={{ base: 1, xs: 3 }}>
        <TextInput label={t("service.replicas")} inputMode="numeric" {...input("replicas")} />
        <TextInput
          label={t("service.port")}
          inputMode="numeric"
          placeholder="$PORT"
          {...input("port")}
        />
        <TextInput
          label={t("service.readyPath")}
          description={t("service.readyPathHint")}
          placeholder="/health"
          {...input("ready_path")}
        />
      </SimpleGrid>
    </>
  );
}

const fields = { workspace: Workspace, job: Job, service: Service };

export function Program({ launch, project }: { launch: Launch; project: ReactNode }) {
  const { t } = useTranslation("launch");
  const word = useWords();
  const Fields = fields[launch.kind];
  const isService = launch.kind === "service";
  return (
    <Section title={t("sections.program")}>
      <Stack>
        <Fields launch={launch} />
        <Image launch={launch} />
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <TextInput
            label={word("name")}
            placeholder={isService ? "chat-7b" : t("optional")}
            description={isService && t("service.nameHint")}
            {...launch.input("name")}
          />
          {project}
        </SimpleGrid>
      </Stack>
    </Section>
  );
}
