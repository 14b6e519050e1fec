import { Button, Select, SimpleGrid, Stack, Switch, Text, TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useNavigate, useSearchParams } from "react-router";
import { call, type Schema } from "@/api";
import { PullSecretSelect } from "@/secrets/choices";
import { type ApiForm, Form, Loaded, Section, useApiForm, useWords } from "@/ui";
import { ClaimDialog } from "./claims/ClaimDialog";
import {
  type Config,
  type Deployment,
  newestOf,
  revisionOf,
  urlIn,
  useClaims,
  useDeployments,
} from "./holdings";
import { RevisionSelect, useClaimSize } from "./parts";

interface Props {
  offer: Schema<"Offer">;
  /** At least one. */
  configs: Config[];
  /** The deployment that is to be changed. */
  current: Deployment | undefined;
}

/** What the link names comes first, and then what is deployed now. */
function firstDraft({ offer, configs, current }: Props, linked: URLSearchParams) {
  const wanted = linked.get("config") ?? current?.config;
  const config = configs.find(({ name }) => name === wanted) ?? (configs[0] as Config);
  const revision = revisionOf(config, linked.get("revision") ?? current?.version);
  const funded = offer.pools?.find(({ balance }) => balance?.min.gpus);
  return {
    name: current?.name ?? "",
    config: config.name,
    revision: `${(revision ?? newestOf(config)).number}`,
    claims: current?.claims ?? {},
    pool: (current ? current.pool : funded?.name) ?? "",
    queue: current?.queue ?? "",
    protected: current?.protected ?? true,
    pull_secret: current?.pull_secret ?? "",
  };
}

type Draft = ReturnType<typeof firstDraft>;

interface SlotsProps {
  project: string;
  slots: string[];
  form: ApiForm<Draft>;
}

function SlotFields({ project, slots, form }: SlotsProps) {
  const { t } = useTranslation("deployments");
  const sizeOf = useClaimSize();
  const claims = useClaims(project);
  const [adding, setAdding] = useState(false);
  const chosen = form.values.claims;

  // A slot's name may have a dot, which the form would read as a path.
  function fill(slot: string, claim: string) {
    form.setFieldValue("claims", { ...chosen, [slot]: claim });
    form.clearFieldError(`claims.${slot}`);
  }

  function fillNext(claim: string) {
    const slot = slots.find((each) => !chosen[each]);
    if (slot) fill(slot, claim);
  }

  const add = (
    <Button variant="default" leftSection={<Plus size={16} />} onClick={() => setAdding(true)}>
      {t("claims.add")}
    </Button>
  );
  if (slots.length === 0) {
    return (
      <Section title={t("slots")}>
        <Text c="dimmed">{t("deploy.noSlots")}</Text>
      </Section>
    );
  }
  return (
    <Section title={t("slots")} description={t("deploy.slotsAbout")} actions={add}>
      <Loaded query={claims}>
        {(all) => (
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            {slots.map((slot) => (
              <Select
                key={slot}
                label={slot}
                placeholder={t(all.length > 0 ? "deploy.chooseClaim" : "claims.empty")}
                data={all.map((one) => ({
                  value: one.name,
                  label: `${one.name} · ${sizeOf(one)}`,
                }))}
                value={chosen[slot] ?? null}
                error={form.errors[`claims.${slot}`]}
                onChange={(claim) => fill(slot, claim ?? "")}
              />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
      {adding && (
        <ClaimDialog project={project} onMade={fillNext} onClose={() => setAdding(false)} />
      )}
    </Section>
  );
}

function TermFields({ offer, form }: { offer: Schema<"Offer">; form: ApiForm<Draft> }) {
  const { t } = useTranslation(["deployments", "launch"]);
  const word = useWords();
  const { pools = [] } = offer;
  const { pool, queue } = form.values;
  const queues = (pools.find(({ name }) => name === pool) ?? pools[0])?.queues ?? [];
  const choices = (offered: { name: string }[], chosen: string) =>
    [...new Set(["", ...offered.map(({ name }) => name), chosen])].map((value) => ({
      value,
      label: value || t("launch:automatic"),
    }));
  return (
    <Section title={t("launch:sections.terms")}>
      <Stack>
        <SimpleGrid cols={{ base: 1, xs: 2 }}>
          <Select
            label={word("pool")}
            data={choices(pools, pool)}
            {...form.getInputProps("pool")}
          />
          <Select
            label={word("queue")}
            data={choices(queues, queue)}
            {...form.getInputProps("queue")}
          />
        </SimpleGrid>
        <Switch
          label={t("launch:protect.label")}
          description={t(form.values.protected ? "launch:protect.on" : "launch:protect.off")}
          {...form.getInputProps("protected", { type: "checkbox" })}
        />
      </Stack>
    </Section>
  );
}

export function DeployForm(props: Props) {
  const { offer, configs, current } = props;
  const { project } = offer;
  const { t } = useTranslation("deployments");
  const word = useWords();
  const navigate = useNavigate();
  const [linked] = useSearchParams();
  const others = useDeployments(project).data?.filter(({ name }) => name !== current?.name);
  const configOf = (name: string | null) => configs.find((config) => config.name === name);
  const slotsOf = (draft: Draft) => revisionOf(configOf(draft.config), draft.revision)?.slots ?? [];
  const nameOf = (draft: Draft) => draft.name.trim() || draft.config;

  const form = useApiForm({
    initialValues: firstDraft(props, linked),
    linesOf: "revision",
    mentions: { pool: /^pool\b/, queue: /^queue\b/, pull_secret: /\bsecret\b/ },
    validate: (draft) => ({
      name: others?.some(({ name }) => name === nameOf(draft)) ? t("deploy.taken") : null,
      ...Object.fromEntries(
        slotsOf(draft)
          .filter((slot) => !draft.claims[slot])
          .map((slot) => [`claims.${slot}`, t("deploy.needsClaim")]),
      ),
    }),
    submit: (draft) =>
      call("put", "/api/v1/projects/{project}/deployments/{name}", {
        path: { project, name: nameOf(draft) },
        body: {
          config: draft.config,
          version: draft.revision,
          claims: Object.fromEntries(
            slotsOf(draft).map((slot) => [slot, draft.claims[slot] ?? ""]),
          ),
          pool: draft.pool || undefined,
          queue: draft.queue || undefined,
          protected: draft.protected && undefined,
          pull_secret: draft.pull_secret || undefined,
        },
      }),
    done: ({ name }) => navigate(urlIn(project, ["deployments", name])),
  });

  function chooseConfig(name: string | null) {
    const config = configOf(name);
    if (config) form.setValues({ config: config.name, revision: `${newestOf(config).number}` });
    form.clearErrors();
  }

  return (
    <Stack maw="52rem">
      <Form form={form} submitLabel={t("deploy.submit")}>
        <Section title={t("deploy.what")}>
          <SimpleGrid cols={{ base: 1, xs: 2 }}>
            <Select
              label={t("config")}
              data={configs.map(({ name }) => name)}
              searchable={configs.length > 8}
              {...form.getInputProps("config")}
              onChange={chooseConfig}
            />
            <RevisionSelect
              config={configOf(form.values.config)}
              {...form.getInputProps("revision")}
            />
            <TextInput
              label={word("name")}
              placeholder={form.values.config}
              readOnly={Boolean(current)}
              {...form.getInputProps("name")}
            />
            <PullSecretSelect offer={offer} {...form.getInputProps("pull_secret")} />
          </SimpleGrid>
        </Section>
        <SlotFields project={project} slots={slotsOf(form.values)} form={form} />
        <TermFields offer={offer} form={form} />
      </Form>
    </Stack>
  );
}
