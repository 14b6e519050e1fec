import { NativeSelect } from "@mantine/core";
import { Lock } from "lucide-react";
import { useTranslation } from "react-i18next";
import { NavLink, Outlet, useLocation, useNavigate } from "react-router";
import { useCluster, useGet } from "@/api";
import { Empty, Loaded, Page, Section } from "@/ui";
import classes from "./AdminFrame.module.css";
import { sectionsFor } from "./sections";

function Closed() {
  const { t } = useTranslation("admin");
  return (
    <Page title={t("title")}>
      <Section>
        <Empty icon={Lock} title={t("closed")} hint={t("closedHint")} />
      </Section>
    </Page>
  );
}

function Frame({ held }: { held?: string[] }) {
  const { t } = useTranslation("admin");
  const navigate = useNavigate();
  const current = useLocation().pathname.split("/")[2] ?? "";
  const cluster = useCluster();
  const sections = sectionsFor(held, cluster !== undefined || current === "cluster");
  if (sections.length === 0) return <Closed />;
  const isOpen = !current || sections.some(({ pages }) => pages.some((name) => name === current));

  return (
    <div className={classes.container}>
      <div className={classes.frame}>
        <nav className={classes.links} aria-label={t("pages")}>
          <NavLink to="/admin" end>
            {t("overview.title")}
          </NavLink>
          {sections.map(({ heading, pages }) => (
            <div key={heading}>
              <div className={classes.heading}>{t(`headings.${heading}`)}</div>
              {pages.map((name) => (
                <NavLink key={name} to={`/admin/${name}`}>
                  {t(`${name}.title`)}
                </NavLink>
              ))}
            </div>
          ))}
        </nav>
        <NativeSelect
          className={classes.chooser}
          aria-label={t("pages")}
          value={current}
          onChange={({ currentTarget }) => void navigate(`/admin/${currentTarget.value}`)}
          data={[
            { value: "", label: t("overview.title") },
            ...sections.map(({ heading, pages }) => ({
              group: t(`headings.${heading}`),
              items: pages.map((name) => ({ value: name, label: t(`${name}.title`) })),
            })),
          ]}
        />
        <div>{isOpen ? <Outlet /> : <Closed />}</div>
      </div>
    </div>
  );
}

export default function AdminFrame() {
  return (
    <Loaded query={useGet("/api/v1/me/permissions")}>
      {({ permissions }) => <Frame held={permissions} />}
    </Loaded>
  );
}
