// Keeps what is on the screen true, by the server's events.

import { useDocumentVisibility } from "@mantine/hooks";
import type { Query } from "@tanstack/react-query";
import { createContext, useEffect, useState } from "react";
import { queryClient, sessionKey } from "./cache";

// The scheduler changes these many times a minute. What `settled` matches is not fetched for them: it
// is unchanged, or follows a clock or a subject of its own.
const busySubjects = ["workloads", "loans", "scratch", "audit", "notifications"];
const settled =
  /^(session|has-scratch|\/api\/v1\/(me\/permissions|sign-in|cluster|settings|users|plans|pools|queues|policy|grants|review|usage|allowances|notifications))/;

function isBusyWork(subjects: string[]) {
  // An environment that comes or goes is audited, and a job's progress is not.
  if (subjects.includes("scratch") && subjects.includes("audit")) return false;
  return subjects.every((subject) => busySubjects.includes(subject));
}

const silenceLimitMs = 40_000; // the server beats every 15 s
const reconnectMs = 1500;
// A new stream has everything fetched again, which must not hold up the page's first paint.
const firstConnectMs = 300;

let owed: "busy" | "all" | undefined;
let refetching = false;

// One round at a time, so that a slow answer is not cancelled by each new event.
async function refetch(extent: "busy" | "all") {
  owed = owed === "all" ? owed : extent;
  if (refetching) return;
  refetching = true;
  while (owed) {
    const round: typeof owed = owed;
    // Marking a static query would fetch nothing, but would restart its clock.
    const predicate = (query: Query) =>
      !query.isStatic() && (round === "all" || !settled.test(String(query.queryKey[0])));
    // A first fetch is joined, not repeated, and it may have been answered before the change.
    const joins = queryClient.isFetching({ predicate: (query) => query.state.data === undefined });
    owed = joins ? round : undefined;
    await queryClient.invalidateQueries({ predicate });
    if (joins) await new Promise((resume) => setTimeout(resume, 250));
  }
  refetching = false;
}

function listen(setConnected: (connected: boolean) => void) {
  let source: EventSource | undefined;
  let timer: number;

  function after(delayMs: number, act: () => void) {
    clearTimeout(timer);
    timer = window.setTimeout(act, delayMs);
  }

  // EventSource would give up for good on a 503 from a proxy, or from a server that is starting.
  function lost() {
    source?.close();
    setConnected(false);
    void queryClient.invalidateQueries({ queryKey: sessionKey }); // access may have ended
    after(reconnectMs, connect);
  }

  function connect() {
    const heard = () => after(silenceLimitMs, lost);
    heard();
    source = new EventSource("/api/v1/events");
    source.onerror = lost;
    source.addEventListener("heartbeat", heard);
    source.addEventListener("ready", () => {
      setConnected(true);
      void refetch("all");
    });
    source.addEventListener("change", (event) => {
      heard();
      const { subjects } = JSON.parse(event.data) as { subjects: string[] };
      if (subjects.includes("notifications")) {
        void queryClient.invalidateQueries({ queryKey: ["/api/v1/notifications"] });
      }
      void refetch(isBusyWork(subjects) ? "busy" : "all");
    });
  }

  after(firstConnectMs, connect);
  return () => {
    source?.close();
    clearTimeout(timer);
  };
}

export const Connected = createContext(true);

/** Says whether the server is in reach. A hidden tab lets go: a browser has six lines to a host. */
export function useLiveUpdates(): boolean {
  const [connected, setConnected] = useState(true);
  const visible = useDocumentVisibility() === "visible";
  useEffect(() => (visible ? listen(setConnected) : undefined), [visible]);
  return connected;
}
