import {
  AppWindow,
  ArrowLeftRight,
  ChartColumn,
  DatabaseZap,
  FolderTree,
  Globe,
  Grid3x3,
  HardDrive,
  House,
  Inbox,
  Layers,
  ListOrdered,
  Settings2,
  Users,
} from "lucide-react";

export const navigation = [
  {
    section: "work",
    links: [
      { to: "/", label: "home", icon: House },
      { to: "/workloads", label: "workloads", icon: Layers },
      { to: "/workspaces", label: "workspaces", icon: AppWindow },
      { to: "/services", label: "services", icon: Globe },
      { to: "/volumes", label: "volumes", icon: HardDrive },
    ],
  },
  {
    section: "cluster",
    links: [
      { to: "/occupancy", label: "occupancy", icon: Grid3x3 },
      { to: "/queue", label: "queue", icon: ListOrdered },
      { to: "/loans", label: "loans", icon: ArrowLeftRight },
      { to: "/usage", label: "usage", icon: ChartColumn },
      { to: "/scratch", label: "scratch", icon: DatabaseZap },
    ],
  },
  {
    section: "site",
    links: [
      { to: "/projects", label: "projects", icon: FolderTree },
      { to: "/groups", label: "groups", icon: Users },
      { to: "/requests", label: "requests", icon: Inbox },
      { to: "/admin", label: "admin", icon: Settings2 },
    ],
  },
] as const;

/** Any one of these opens the admin area. */
export const adminPermissions = [
  "audit.read",
  "groups.manage",
  "nodes.manage",
  "plans.manage",
  "policy.read",
  "pools.manage",
  "queues.manage",
  "requests.decide",
  "review.read",
  "site.export",
  "site.manage",
  "users.manage",
  "users.read",
  "webhooks.manage",
];
