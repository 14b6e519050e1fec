import { page } from "@/app/page";

export default [
  page("/scratch", () => import("./ScratchPage")),
  page("/scratch/:id", () => import("./FileSystemPage")),
];
