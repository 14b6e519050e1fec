import { preload, queryClient } from "@/api/cache";
import { pageSize } from "@/queue/lanes";
import { sessionQuery } from "@/session/query";

// What the pages that show a whole pool will ask for.
const poolViews: Record<string, (pool: string) => Promise<unknown>> = {
  "/occupancy": (pool) => preload("/api/v1/occupancy", { query: { pool } }),
  "/queue": (pool) => preload("/api/v1/lanes", { query: { pool, limit: pageSize, offset: 0 } }),
};

async function askForPool({ pathname, searchParams }: URL) {
  const ask = poolViews[pathname];
  if (!ask) return;
  const pools = await preload("/api/v1/pools");
  const pool = searchParams.get("pool") ?? pools[0]?.name;
  if (pool) await ask(pool);
}

/** Fetches what a visit's first page needs. After a failure the page asks again, and shows it. */
export function askEarly(url: URL) {
  return Promise.allSettled([
    queryClient.fetchQuery(sessionQuery),
    preload("/api/v1/sign-in"),
    askForPool(url),
  ]);
}
