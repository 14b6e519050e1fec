import { Burger } from "@mantine/core";
import { Suspense, useEffect, useRef, useState } from "react";
import {
  Link,
  Navigate,
  Outlet,
  ScrollRestoration,
  useLocation,
  useNavigation,
} from "react-router";
import { Connected, useLiveUpdates } from "@/api/events";
import { Bell } from "@/notifications/Bell";
import { Me, useSession } from "@/session";
import { ConfirmProvider, Loaded, Loading, useWords } from "@/ui";
import { Banners } from "./Banners";
import { Brand } from "./Brand";
import classes from "./Frame.module.css";
import { Sidebar } from "./Sidebar";

function Layout() {
  const word = useWords();
  const { key, pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  // On a phone, the menu stays open until the next navigation.
  const [openedAt, setOpenedAt] = useState<string>();
  const opened = openedAt === key;

  // A keyboard carries on in the new page, and not in the menu that led there.
  const shown = useRef(pathname);
  useEffect(() => {
    if (shown.current !== pathname && !main.current?.contains(document.activeElement)) {
      main.current?.focus({ preventScroll: true });
    }
    shown.current = pathname;
  }, [pathname]);

  return (
    <div className={classes.frame} data-opened={opened || undefined}>
      <header className={classes.rail}>
        <a href="#main" className={classes.skip}>
          {word("nav.skip")}
        </a>
        <div className={classes.top}>
          <Link to="/">
            <Brand />
          </Link>
          <Bell />
          <Burger
            hiddenFrom="md"
            size="sm"
            color="var(--rail-ink)"
            opened={opened}
            aria-expanded={opened}
            aria-label={word("nav.menu")}
            onClick={() => setOpenedAt(opened ? undefined : key)}
          />
        </div>
        <Sidebar />
      </header>
      <main id="main" ref={main} tabIndex={-1} aria-busy={useNavigation().state === "loading"}>
        <Connected value={useLiveUpdates()}>
          <Banners />
          <div className={classes.content}>
            <Suspense fallback={<Loading />}>
              <Outlet />
            </Suspense>
          </div>
        </Connected>
      </main>
      <ScrollRestoration />
    </div>
  );
}

/** Surrounds every page that needs a user, and sends anyone else to sign in. */
export function Frame() {
  const { pathname, search } = useLocation();
  const next = pathname === "/" ? "" : `?${new URLSearchParams({ next: pathname + search })}`;
  return (
    <Loaded query={useSession()}>
      {(user) =>
        user ? (
          <Me value={user}>
            <ConfirmProvider>
              <Layout />
            </ConfirmProvider>
          </Me>
        ) : (
          <Navigate to={`/sign-in${next}`} replace />
        )
      }
    </Loaded>
  );
}
