// Types each area's keys by its English file.

import "i18next";

declare module "i18next" {
  interface CustomTypeOptions {
    defaultNS: "common";
    resources: {
      account: typeof import("../account/locales/en.json");
      admin: typeof import("../admin/locales/en.json");
      common: typeof import("../common/locales/en.json");
      deployments: typeof import("../deployments/locales/en.json");
      entry: typeof import("../entry/locales/en.json");
      groups: typeof import("../groups/locales/en.json");
      home: typeof import("../home/locales/en.json");
      launch: typeof import("../launch/locales/en.json");
      loans: typeof import("../loans/locales/en.json");
      members: typeof import("../members/locales/en.json");
      notifications: typeof import("../notifications/locales/en.json");
      occupancy: typeof import("../occupancy/locales/en.json");
      projects: typeof import("../projects/locales/en.json");
      queue: typeof import("../queue/locales/en.json");
      requests: typeof import("../requests/locales/en.json");
      scratch: typeof import("../scratch/locales/en.json");
      secrets: typeof import("../secrets/locales/en.json");
      services: typeof import("../services/locales/en.json");
      setup: typeof import("../setup/locales/en.json");
      usage: typeof import("../usage/locales/en.json");
      volumes: typeof import("../volumes/locales/en.json");
      workloads: typeof import("../workloads/locales/en.json");
      workspaces: typeof import("../workspaces/locales/en.json");
    };
  }
}
