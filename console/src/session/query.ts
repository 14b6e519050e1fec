import { isRefusal, sessionKey } from "@/api/cache";
import { call } from "@/api/client";

export async function whoIsSignedIn() {
  try {
    return await call("get", "/api/v1/me");
  } catch (error) {
    if (isRefusal(error) && error.status === 401) return null;
    throw error;
  }
}

export const sessionQuery = { queryKey: sessionKey, queryFn: whoIsSignedIn };
