import { page } from "@/app/page";

// The lists are tabs of the project's own page.
export default [
  page("/projects/:project/configs/:name/:tab?", () => import("./configs/ConfigPage")),
  page("/projects/:project/deployments/:name", () => import("./DeploymentPage")),
  page("/projects/:project/deploy", () => import("./DeployPage")),
  page("/projects/:project/push", () => import("./configs/PushPage")),
];
