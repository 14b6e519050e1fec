import { page } from "@/app/page";

export default [
  page("/admin", () => import("./AdminFrame"), [
    page("", () => import("./OverviewPage")),
    page("approvals", () => import("./ApprovalsPage")),
    page("audit", () => import("./audit/AuditPage")),
    page("users", () => import("./users/UsersPage")),
    page("users/:user", () => import("./users/UserPage")),
    page("rosters", () => import("./users/RostersPage")),
    page("policy", () => import("./access/PolicyPage")),
    page("grants", () => import("./access/GrantsPage")),
    page("pools", () => import("./pools/PoolsPage")),
    page("pools/:pool", () => import("./pools/PoolPage")),
    page("nodes", () => import("./nodes/NodesPage")),
    page("budgets", () => import("./budgets/BudgetsPage")),
    page("review", () => import("./review/ReviewPage")),
    page("plans", () => import("./plans/PlansPage")),
    page("plans/:plan", () => import("./plans/PlanPage")),
    page("queues", () => import("./queues/QueuesPage")),
    page("settings", () => import("./site/SettingsPage")),
    page("site", () => import("./site/SiteFilePage")),
    page("cluster", () => import("./site/ClusterPage")),
    page("network", () => import("./site/NetworkPage")),
    page("storage", () => import("./site/StoragePage")),
    page("webhooks", () => import("./webhooks/WebhooksPage")),
  ]),
];
