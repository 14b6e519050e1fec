import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { call, type Schema } from "@/api";
import { queryClient, sessionKey } from "@/api/cache";
import { sessionQuery, whoIsSignedIn } from "./query";

/** Its data is the user, or null when nobody is signed in. */
export function useSession() {
  return useQuery(sessionQuery);
}

/** Call it once the cookie is set. It forgets all that the last user was shown. */
export async function startSession() {
  const user = await whoIsSignedIn();
  queryClient.removeQueries({ type: "inactive" });
  queryClient.setQueryData(sessionKey, user);
}

export async function signOut() {
  await call("post", "/api/v1/sign-out");
  location.assign("/sign-in");
}

export const Me = createContext<Schema<"User"> | undefined>(undefined);

/** The user, for any page inside the frame. */
export function useMe() {
  return use(Me) as Schema<"User">;
}
