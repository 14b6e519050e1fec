import { Bell as BellIcon } from "lucide-react";
import { useTranslation } from "react-i18next";
import { NavLink } from "react-router";
import { useGet } from "@/api";
import classes from "./Bell.module.css";

export function Bell() {
  const { t } = useTranslation("notifications");
  const unread = useGet("/api/v1/notifications", { query: { limit: 1 } }).data?.unread ?? 0;
  const label = unread > 0 ? t("bell", { unread }) : t("title");
  return (
    <NavLink to="/notifications" className={classes.bell} aria-label={label} title={label}>
      <BellIcon size={18} />
      {unread > 0 && <span>{unread > 99 ? "99+" : unread}</span>}
    </NavLink>
  );
}
