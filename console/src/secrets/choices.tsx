// The secrets that a project's work may ask for.

import { Select, type SelectProps } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { type Schema, useGet } from "@/api";
import { useWords } from "@/ui";

type Owners = Pick<Schema<"Offer">, "project" | "group">;

export function useSecretNames({ project, group }: Owners): string[] {
  const ofProject = useGet("/api/v1/projects/{project}/secrets", { path: { project } });
  // One who is in the project but not in its group is refused these, and is offered none of them.
  const ofGroup = useGet("/api/v1/groups/{group}/secrets", { path: { group } });
  return [...new Set([ofProject.data ?? [], ofGroup.data ?? []].flat().map(({ name }) => name))];
}

/** Its value is empty for none. */
export function PullSecretSelect({ offer, ...select }: SelectProps & { offer: Owners }) {
  const { t } = useTranslation("secrets");
  const word = useWords();
  const names = new Set(["", ...useSecretNames(offer), select.value ?? ""]);
  return (
    <Select
      label={word("pullSecret")}
      description={t("pullHint")}
      data={[...names].map((value) => ({ value, label: value || word("none") }))}
      {...select}
    />
  );
}
