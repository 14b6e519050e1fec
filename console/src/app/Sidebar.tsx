import { Avatar, Button, Menu, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { ChevronsUpDown, LogOut, Moon, Plus, Sun, UserRound } from "lucide-react";
import { Link, NavLink } from "react-router";
import { useAction } from "@/api";
import { useHasScratch } from "@/scratch/useHasScratch";
import { signOut, useCan, useMe } from "@/session";
import { useWords } from "@/ui";
import { adminPermissions, navigation } from "./navigation";
import classes from "./Sidebar.module.css";

function UserMenu() {
  const word = useWords();
  const me = useMe();
  const leave = useAction(signOut);
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <Menu position="top-start" width="target" withinPortal={false}>
      <Menu.Target>
        <button type="button" className={classes.user}>
          <Avatar size={30} variant="filled" color="teal" aria-hidden>
            {[...(me.full_name ?? me.name)][0]?.toUpperCase()}
          </Avatar>
          <span>
            {me.full_name ?? me.name}
            <small>{word(`roles.${me.role}`)}</small>
          </span>
          <ChevronsUpDown size={15} />
        </button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item component={Link} to="/account" leftSection={<UserRound size={16} />}>
          {word("nav.account")}
        </Menu.Item>
        <Menu.Item
          leftSection={other === "dark" ? <Moon size={16} /> : <Sun size={16} />}
          onClick={() => setColorScheme(other)}
        >
          {word(`themes.${other}`)}
        </Menu.Item>
        <Menu.Item leftSection={<LogOut size={16} />} onClick={() => leave.mutate()}>
          {word("nav.signOut")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function Sidebar() {
  const word = useWords();
  const can = useCan();
  const offered: Record<string, boolean> = {
    "/admin": adminPermissions.some((permission) => can(permission)),
    "/scratch": useHasScratch() || can("scratch.manage"),
  };
  return (
    <div className={classes.sidebar}>
      <Button
        component={Link}
        to="/launch"
        className={classes.launch}
        leftSection={<Plus size={16} />}
      >
        {word("nav.launch")}
      </Button>
      <nav aria-label={word("nav.main")}>
        {navigation.map(({ section, links }) => (
          <div key={section} role="group" aria-labelledby={`nav-${section}`}>
            <div id={`nav-${section}`} className={classes.section}>
              {word(`nav.${section}`)}
            </div>
            {links
              .filter(({ to }) => offered[to] ?? true)
              .map(({ to, label, icon: Icon }) => (
                <NavLink key={to} to={to} className={classes.link}>
                  <Icon size={17} />
                  {word(`nav.${label}`)}
                </NavLink>
              ))}
          </div>
        ))}
      </nav>
      <UserMenu />
    </div>
  );
}
