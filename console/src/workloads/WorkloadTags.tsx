import { useTranslation } from "react-i18next";
import { Tag, useWords } from "@/ui";
import { hasEnded, hindranceOf, type Workload } from "./workload";

/** What sets it apart from plain work within its group's Min. */
export function WorkloadTags({ workload }: { workload: Workload }) {
  const { t } = useTranslation("workloads");
  const word = useWords();
  const { tier, state, express, held, guaranteed } = workload;
  const borrows = tier === "quota" && state === "running" && !guaranteed && !workload.protected;
  return (
    <>
      {hindranceOf(workload) && <Tag tone="danger">{t("tags.hindered")}</Tag>}
      {tier !== "quota" && <Tag>{word(`tiers.${tier}`)}</Tag>}
      {borrows && <Tag tone="loan">{t("tags.borrowing")}</Tag>}
      {express && <Tag tone="info">{t("tags.express")}</Tag>}
      {held && !hasEnded(workload) && <Tag>{t("tags.held")}</Tag>}
    </>
  );
}
