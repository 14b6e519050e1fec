import { notifications } from "@mantine/notifications";
import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import i18next from "i18next";
import { sentence } from "@/ui/sentence";
import { refresh } from "./cache";
import { call } from "./client";
import type { Inputs, PathOf, Reply } from "./types";

interface GetOptions {
  enabled?: boolean;
  /** Shows the last answer while one for other inputs is fetched. */
  keepPrevious?: boolean;
  /** For what changes with no event from the server. */
  everyMs?: number;
}

export function useGet<P extends PathOf<"get">>(
  path: P,
  inputs?: Inputs<"get", P>,
  { enabled, keepPrevious, everyMs }: GetOptions = {},
) {
  return useQuery<Reply<"get", P>>({
    queryKey: [path, inputs],
    queryFn: () => call("get", path, inputs),
    enabled,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    refetchInterval: everyMs,
  });
}

const pageSize = 100;

/** A list that is fetched a page at a time, by the last row's id. */
export function useList<P extends PathOf<"get">>(
  path: P,
  inputs?: Inputs<"get", P>,
  { enabled }: Pick<GetOptions, "enabled"> = {},
) {
  const query = (inputs as { query?: { limit?: number } } | undefined)?.query;
  const limit = query?.limit ?? pageSize;
  return useInfiniteQuery({
    queryKey: [path, inputs, "paged"],
    queryFn: async ({ pageParam: after }) => {
      const paged = { ...inputs, query: { ...query, limit, after } } as Inputs<"get", P>;
      return (await call("get", path, paged)) as { id: number }[];
    },
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (rows) => (rows.length < limit ? undefined : rows.at(-1)?.id),
    select: ({ pages }) => pages.flat() as Reply<"get", P>,
    placeholderData: keepPreviousData,
    enabled,
  });
}

export function announce(message: string, color?: "red") {
  const closeButtonProps = { "aria-label": i18next.t("close") };
  notifications.show({ message, color, closeButtonProps, autoClose: color ? 12_000 : 4000 });
}

export interface Outcome<Result> {
  /** What to announce once it is done. */
  success?: string;
  done?: (result: Result) => void;
}

/** A change to the site. Unless `failed` shows a failure, it is announced. */
export function useAction<Result, Input = void>(
  action: (input: Input) => Promise<Result>,
  { success, done, failed }: Outcome<Result> & { failed?: (error: Error) => void } = {},
) {
  return useMutation({
    mutationFn: action,
    onSuccess(result) {
      if (success) announce(success);
      done?.(result);
      void refresh();
    },
    onError: (error) => (failed ? failed(error) : announce(sentence(error.message), "red")),
  });
}
