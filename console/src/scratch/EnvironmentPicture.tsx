// An environment as a tree: its server group, the servers, and each one's disks by disk group.

import { Group } from "@mantine/core";
import { Network, Server } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useFormat } from "@/format";
import { useCan } from "@/session";
import { Section, Tag } from "@/ui";
import { DiskPicture } from "./DiskPicture";
import { EnvironmentActions } from "./EnvironmentActions";
import classes from "./Picture.module.css";
import {
  type Disk,
  type DiskGroup,
  disksOf,
  type Environment,
  type Holder,
  holderStyle,
  keyOf,
  nameOf,
  typeNames,
} from "./scratch";

interface Props {
  environment: Environment;
  defaultPool: string | undefined;
  holders: Map<number, Holder>;
  /** The file system whose disks stand out. */
  picked: number | undefined;
  onOpen: (disk: Disk) => void;
}

const countFree = (disks: Disk[]) => disks.filter(({ state }) => state === "free").length;

const barOrder = ["held", "free", "unchecked", "refused"];

function Stock({ group, isDefault }: { group: DiskGroup; isDefault: boolean }) {
  const { t } = useTranslation("scratch");
  const format = useFormat();
  const { name, granularity, disks = [] } = group;
  const sorted = [...disks].sort(
    (a, b) =>
      barOrder.indexOf(a.state) - barOrder.indexOf(b.state) || (a.holder ?? 0) - (b.holder ?? 0),
  );
  return (
    <li>
      <div className={classes.line}>
        <strong>{name}</strong>
        {isDefault && <Tag>{t("group.default")}</Tag>}
        <span>
          {granularity
            ? t("group.free", {
                free: format.bytes(countFree(disks) * granularity),
                all: format.bytes(disks.length * granularity),
              })
            : t("states.unchecked")}
        </span>
      </div>
      <div className={classes.bar}>
        {sorted.map((disk) => (
          <span key={keyOf(disk)} data-state={disk.state} style={holderStyle(disk.holder)} />
        ))}
      </div>
    </li>
  );
}

function ServerTile({ server, environment, holders, picked, onOpen }: Props & { server: string }) {
  const { t } = useTranslation("scratch");
  const format = useFormat();
  const { type, started, server_group, disk_groups = [] } = environment;
  const here = (disks: Disk[] = []) => disks.filter((disk) => disk.server === server);
  const all = here(disksOf(environment));
  const free = countFree(all);
  const refused = all.filter(({ state }) => state === "refused");
  return (
    <div className={classes.server} role="group" aria-label={server}>
      <div className={classes.line}>
        <Server size={15} />
        <strong>{server}</strong>
        {type === "lustre" && server === server_group.servers?.[0] && <Tag>MGS</Tag>}
        <span data-room={(started && free > 0) || undefined}>
          {t("server.free", { free: format.number(free), all: format.number(all.length) })}
        </span>
      </div>
      {disk_groups
        .filter(({ disks }) => here(disks).length > 0)
        .map(({ name, granularity, disks }) => (
          <div key={name} className={classes.shelf}>
            <div>
              {name}
              {granularity && ` · ${here(disks).length} × ${format.bytes(granularity)}`}
            </div>
            <div className={classes.bays}>
              {here(disks).map((disk) => (
                <DiskPicture
                  key={disk.path}
                  disk={disk}
                  holder={holders.get(disk.holder ?? 0)}
                  faded={picked !== undefined && disk.holder !== picked}
                  onOpen={() => onOpen(disk)}
                />
              ))}
            </div>
          </div>
        ))}
      {refused.map((disk) => (
        <p key={disk.path} className={classes.objection}>
          <strong>{nameOf(disk)}</strong>: {disk.objection}
        </p>
      ))}
    </div>
  );
}

export function EnvironmentPicture(props: Props) {
  const { t } = useTranslation("scratch");
  const can = useCan();
  const { environment, defaultPool } = props;
  const { name, type, started, server_group, disk_groups = [] } = environment;
  return (
    <Section
      title={
        <Group component="span" gap="xs">
          {name} <Tag tone="info">{typeNames[type]}</Tag>{" "}
          <Tag tone={started ? "success" : "neutral"}>
            {t(started ? "environment.started" : "environment.stopped")}
          </Tag>
        </Group>
      }
      actions={can("scratch.manage") && <EnvironmentActions environment={environment} />}
    >
      <ul className={classes.stocks} aria-label={t("group.all")}>
        {disk_groups.map((group) => (
          <Stock key={group.name} group={group} isDefault={group.name === defaultPool} />
        ))}
      </ul>
      <div className={classes.tree} data-started={started || undefined}>
        <div className={classes.root}>
          <Network size={14} />
          {t("server.group", { name: server_group.name })}
        </div>
        <div className={classes.servers}>
          {server_group.servers?.map((server) => (
            <div key={server} className={classes.branch}>
              <ServerTile server={server} {...props} />
            </div>
          ))}
        </div>
      </div>
    </Section>
  );
}
