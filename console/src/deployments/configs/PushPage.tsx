import { Button, FileButton, Group, Textarea, TextInput } from "@mantine/core";
import { FileUp } from "lucide-react";
import { useRef } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate, useParams } from "react-router";
import { call, isRefusal, useGet } from "@/api";
import { textOf } from "@/launch/scriptFile";
import { Form, Loaded, Page, Section, useApiForm, useUrlParam, useWords } from "@/ui";
import { type Config, urlIn, useConfigs } from "../holdings";
import { OnCluster, useBackTo } from "../parts";
import { useRevision, useText } from "./Contents";
import classes from "./Listing.module.css";

const slotLabel = `platform-go/dra-claim-name: '{{ gpuClaimName "serve" }}'`;
const example = `apiVersion: v1
kind: Pod
metadata:
  name: chat
  labels:
    ${slotLabel}
spec:
  containers:
    - name: server
      image: registry.example/llm/chat:2`;

/** Selects a line, counted from 1, and brings it to the middle of a field that does not wrap. */
function showLine(field: HTMLTextAreaElement, line: number) {
  const lines = field.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  field.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  field.scrollTo(0, (field.scrollHeight * line) / lines.length - field.clientHeight / 2);
}

interface PushFormProps {
  project: string;
  /** Both are empty for a new config. */
  name: string;
  text: string;
}

function PushForm({ project, ...initialValues }: PushFormProps) {
  const { t } = useTranslation("deployments");
  const word = useWords();
  const navigate = useNavigate();
  const editor = useRef<HTMLTextAreaElement>(null);
  const forget = useRef<() => void>(null);
  const configs = useConfigs(project).data ?? [];
  const isNew = !initialValues.name;
  const form = useApiForm({
    initialValues,
    linesOf: "text",
    mentions: { text: /^the config\b/ },
    submit: ({ name, text }) =>
      call("put", "/api/v1/projects/{project}/configs/{name}", {
        path: { project, name: name.trim() },
        body: text,
      }).catch((error: unknown) => {
        if (isRefusal(error) && error.line && editor.current) showLine(editor.current, error.line);
        throw error;
      }),
    success: t("push.done"),
    done: ({ name }) => navigate(urlIn(project, ["configs", name])),
  });

  async function load(file: File | null) {
    forget.current?.(); // so that the same file can be chosen again, once it is mended
    if (!file) return;
    const read = await textOf(file);
    if ("fault" in read) {
      form.setFieldError("text", t(`push.${read.fault}`, { name: file.name }));
      return;
    }
    form.setFieldValue("text", read.text);
    if (!form.getValues().name) form.setFieldValue("name", file.name.replace(/\.\w+$/, ""));
  }

  const isTaken = isNew && configs.some(({ name }) => name === form.values.name.trim());
  return (
    <Section>
      <Form form={form} submitLabel={t("push.submit")}>
        <Group justify="space-between" align="start">
          <TextInput
            label={word("name")}
            description={isTaken && t("push.taken")}
            required
            pattern=".*[^\s.].*"
            readOnly={!isNew}
            flex="0 1 20rem"
            {...form.getInputProps("name")}
          />
          <FileButton
            accept=".yaml,.yml,.json"
            resetRef={forget}
            onChange={load}
            inputProps={{ "aria-label": t("push.choose") }}
          >
            {(props) => (
              <Button
                {...props}
                variant="default"
                mt={{ xs: 25 }}
                leftSection={<FileUp size={16} />}
              >
                {t("push.choose")}
              </Button>
            )}
          </FileButton>
        </Group>
        <Textarea
          ref={editor}
          className={classes.editor}
          label="YAML"
          description={t("push.slotHint", { label: slotLabel })}
          placeholder={example}
          required
          rows={18}
          resize="vertical"
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          {...form.getInputProps("text")}
        />
      </Form>
    </Section>
  );
}

function FromRevision({ config }: { config: Config }) {
  const [revision] = useRevision(config);
  return (
    <Loaded query={useText(config, revision)}>
      {(text) => <PushForm project={config.project} name={config.name} text={text} />}
    </Loaded>
  );
}

function FromConfig(path: { project: string; name: string }) {
  return (
    <Loaded query={useGet("/api/v1/projects/{project}/configs/{name}", { path })}>
      {(config) => <FromRevision config={config} />}
    </Loaded>
  );
}

export default function PushPage() {
  const { t } = useTranslation("deployments");
  const { project = "" } = useParams();
  const [name] = useUrlParam("config");
  const toList = useBackTo(project, "configs");
  return (
    <Page
      title={name ? t("push.edit", { name }) : t("push.title")}
      description={t("push.about")}
      back={name ? { to: urlIn(project, ["configs", name]), label: name } : toList}
    >
      <OnCluster>
        {name ? (
          <FromConfig project={project} name={name} />
        ) : (
          <PushForm project={project} name="" text="" />
        )}
      </OnCluster>
    </Page>
  );
}
