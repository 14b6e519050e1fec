import { page } from "@/app/page";

export default [page("/usage", () => import("./UsagePage"))];
