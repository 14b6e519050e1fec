export { isRefusal, refresh } from "./cache";
export { ApiError, call, open } from "./client";
export { announce, useAction, useGet, useList } from "./queries";
export type { Reply, Schema, Sent } from "./types";
export { useCluster } from "./useCluster";
