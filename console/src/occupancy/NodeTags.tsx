import { useTranslation } from "react-i18next";
import { Tag, useNow } from "@/ui";
import type { Node } from "./picture";

/** The gravest way in which a node is out of service, if it is. */
export function NodeTags({ node }: { node: Node }) {
  const { t } = useTranslation("occupancy");
  const now = useNow();
  const { down, cordoned, unschedulable, maintenance = [] } = node.view.condition;
  const coming = maintenance.filter(({ until }) => Date.parse(until) > now);
  if (down) return <Tag tone="danger">{t("node.down")}</Tag>;
  if (coming.some(({ from }) => Date.parse(from) <= now))
    return <Tag tone="warning">{t("node.maintenance")}</Tag>;
  if (cordoned) return <Tag tone="warning">{t("node.cordoned")}</Tag>;
  if (unschedulable) return <Tag tone="warning">{t("node.unschedulable")}</Tag>;
  if (node.view.reserved) return <Tag tone="info">{t("node.reserved")}</Tag>;
  return coming.length > 0 && <Tag tone="neutral">{t("node.maintenanceComing")}</Tag>;
}
