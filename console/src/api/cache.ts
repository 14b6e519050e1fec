// The server's answers. A visit begins to fill this before React has loaded.

import { QueryCache, QueryClient } from "@tanstack/react-query";
import { ApiError, call } from "./client";
import type { Inputs, PathOf } from "./types";

export const sessionKey = ["session"];

export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status >= 400 && error.status < 500;
}

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // A server on loopback or a tunnel answers even when the browser thinks itself offline.
    queries: {
      networkMode: "always",
      staleTime: 1000,
      retry: (failures, error) => !isRefusal(error) && failures < 2,
    },
    mutations: { networkMode: "always" },
  },
  queryCache: new QueryCache({
    onError(error) {
      if (isRefusal(error) && error.status === 401) queryClient.setQueryData(sessionKey, null);
    },
  }),
});

/** Fetches again whatever is on the screen. */
export function refresh(): Promise<void> {
  return queryClient.invalidateQueries();
}

/** Fetches ahead what `useGet` will ask for. */
export function preload<P extends PathOf<"get">>(path: P, inputs?: Inputs<"get", P>) {
  return queryClient.fetchQuery({
    queryKey: [path, inputs],
    queryFn: () => call("get", path, inputs),
  });
}
