import { Button, NativeSelect, TextInput } from "@mantine/core";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { call } from "@/api";
import { Dialog, Form, Loaded, useWords } from "@/ui";
import { useEditForm } from "../forms/useEditForm";
import { usePreview } from "../forms/usePreview";
import { patchSite } from "../site/patchSite";

const reviews = ["manual", "automatic", "off"] as const;

/** Only the exported site file says what has been set, and not what follows from it. */
function termIn(siteFile: string) {
  const term = /^term:.*(\n .*)*/m.exec(siteFile)?.[0] ?? "";
  return {
    starts: term.match(/\d\d-\d\d/g)?.join(", ") ?? "",
    review: /review: "?(\w+)/.exec(term)?.[1] ?? "manual",
    largest_change: /largest_change: "?([\d.]+%?)/.exec(term)?.[1] ?? "",
  };
}

function TermForm({ stored, onClose }: { stored: ReturnType<typeof termIn>; onClose: () => void }) {
  const { t } = useTranslation("admin");
  const word = useWords();
  const form = useEditForm({
    stored,
    save: ({ starts, ...others }) =>
      patchSite({ term: { ...others, starts: starts && starts.match(/[^\s,，]+/g) } }),
    done: onClose,
  });
  return (
    <Form form={form} submitLabel={word("save")} onCancel={onClose}>
      <TextInput
        label={t("term.starts")}
        description={t("term.startsHint")}
        placeholder="01-01, 07-01"
        {...form.getInputProps("starts")}
      />
      <NativeSelect
        label={t("term.review")}
        description={form.values.review === "automatic" && t("term.automaticHint")}
        data={reviews.map((value) => ({ value, label: t(`term.reviews.${value}`) }))}
        {...form.getInputProps("review")}
      />
      <TextInput
        label={t("term.largestChange")}
        description={t("term.largestChangeHint")}
        placeholder={form.values.review === "automatic" ? "25%" : t("term.any")}
        {...form.getInputProps("largest_change")}
      />
    </Form>
  );
}

function TermDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation("admin");
  const term = usePreview(["term"], async () => termIn(await call("get", "/api/v1/site")));
  return (
    <Dialog title={t("term.title")} onClose={onClose}>
      <Loaded query={term}>{(stored) => <TermForm stored={stored} onClose={onClose} />}</Loaded>
    </Dialog>
  );
}

export function TermButton() {
  const word = useWords();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="default" onClick={() => setOpen(true)}>
        {word("edit")}
      </Button>
      {open && <TermDialog onClose={() => setOpen(false)} />}
    </>
  );
}
