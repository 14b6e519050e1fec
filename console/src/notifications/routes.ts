import { page } from "@/app/page";

export default [page("/notifications", () => import("./NotificationsPage"))];
