import type { CSSProperties } from "react";
import { useTranslation } from "react-i18next";
import type { Schema } from "@/api";
import { colorOfSlot } from "@/theme/colors";

export type Environment = Schema<"TopologyEnvironment">;
export type DiskGroup = Schema<"TopologyGroup">;
export type Disk = Schema<"TopologyDisk">;
export type FileSystem = Schema<"JobScratch">;
/** What anyone may know of a file system, with the rest if the user may follow it. */
export type Holder = Schema<"ScratchSummary"> & Partial<FileSystem>;

export const typeNames = { nfs: "NFS", lustre: "Lustre" };

export const keyOf = ({ server, path }: Schema<"ScratchDisk">) => `${server}:${path}`;

export const nameOf = ({ path }: Schema<"ScratchDisk">) => path.slice(path.lastIndexOf("/") + 1);

export const disksOf = ({ disk_groups = [] }: Environment) =>
  disk_groups.flatMap(({ disks = [] }) => disks);

/** Sets `--holder`, the colour of a file system and its disks. */
export function holderStyle(id: number | undefined) {
  return id === undefined ? undefined : ({ "--holder": colorOfSlot(id) } as CSSProperties);
}

/** Its job's number, short enough for a disk. Slurm counts jobs apart from Tenure. */
export function markOf({ workload, slurm_job }: Holder) {
  return slurm_job === undefined ? `#${workload}` : `S${slurm_job}`;
}

export function useJobName() {
  const { t } = useTranslation("scratch");
  return ({ workload, slurm_job }: Holder) =>
    slurm_job === undefined ? t("job", { id: workload }) : t("slurmJob", { id: slurm_job });
}
