import { call } from "@/api";

/** Changes settings that have no route of their own, as a site file would. */
export function patchSite(changes: object) {
  return call("patch", "/api/v1/site", { body: JSON.stringify(changes) }).catch((error: Error) => {
    error.message = error.message.replace(/^line 1: /, ""); // nobody here has seen a file
    throw error;
  });
}
