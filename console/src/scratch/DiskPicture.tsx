import { Ban, TriangleAlert } from "lucide-react";
import { useTranslation } from "react-i18next";
import classes from "./Picture.module.css";
import { type Disk, type Holder, holderStyle, markOf, nameOf, useJobName } from "./scratch";

function KeptBadge() {
  return (
    <span className={classes.badge}>
      <TriangleAlert size={10} strokeWidth={2.5} />
    </span>
  );
}

interface Props {
  disk: Disk;
  holder: Holder | undefined;
  faded: boolean;
  onOpen: () => void;
}

export function DiskPicture({ disk, holder, faded, onOpen }: Props) {
  const { t } = useTranslation("scratch");
  const jobName = useJobName();
  const label = [
    t("disk.on", { disk: nameOf(disk), server: disk.server }),
    t(`states.${disk.state}`),
    ...(holder ? [jobName(holder), t(`phases.${holder.phase}`)] : []),
  ].join(" · ");
  return (
    <button
      type="button"
      className={classes.bay}
      aria-label={label}
      title={label}
      aria-haspopup="dialog"
      onClick={onOpen}
    >
      <span
        className={classes.disk}
        style={holderStyle(disk.holder)}
        data-state={disk.state}
        data-faded={faded || undefined}
        data-mark={holder && markOf(holder)}
      >
        {disk.state === "refused" && <Ban size={16} />}
        {holder?.phase === "kept" && <KeptBadge />}
      </span>
      <span className={classes.caption}>
        <bdi>{nameOf(disk)}</bdi>
      </span>
    </button>
  );
}

export function Legend() {
  const { t } = useTranslation("scratch");
  return (
    <ul className={classes.legend} aria-label={t("legend.title")}>
      {(["free", "held", "refused", "unchecked"] as const).map((state) => (
        <li key={state}>
          <span className={classes.disk} data-state={state}>
            {state === "refused" && <Ban size={11} />}
          </span>
          {t(state === "held" ? "legend.held" : `states.${state}`)}
        </li>
      ))}
      <li>
        <KeptBadge />
        {t("phases.kept")}
      </li>
    </ul>
  );
}
