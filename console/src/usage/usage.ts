import { useTranslation } from "react-i18next";
import type { Schema } from "@/api";

export type Report = Schema<"UsageReport">;
export type Usage = Schema<"Usage">;

/** Usage grows with no event from the server. */
export const everyMs = 30_000;

export const tiers = ["guaranteed", "borrowed", "spot", "on_demand"] as const;

/** A row's name in words. Storage may belong to nobody, and is a tier of its own. */
export function useRowName(by: Report["by"]) {
  const { t } = useTranslation("usage");
  return (name: string) => {
    if (by !== "tier") return name || t("nobody");
    return t(`tiers.${tiers.find((tier) => tier === name) ?? "storage"}`);
  };
}
