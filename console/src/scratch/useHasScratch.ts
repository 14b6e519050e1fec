import { useQuery } from "@tanstack/react-query";
import { call } from "@/api";

/** Whether the site has environments. Its own key spares it a fetch at each change of a job. */
export function useHasScratch(): boolean {
  const { data } = useQuery({
    queryKey: ["has-scratch"],
    queryFn: async () => Boolean((await call("get", "/api/v1/scratch")).environments?.length),
  });
  return data ?? false;
}
