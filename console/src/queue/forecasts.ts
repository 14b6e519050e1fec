import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { call, type Schema } from "@/api";
import { useFormat } from "@/format";

/** They cost the server up to half a second, so they follow a clock and ignore its events. */
export function useForecasts(enabled: boolean) {
  return useQuery({
    queryKey: ["forecasts"],
    queryFn: () => call("get", "/api/v1/forecasts"),
    enabled,
    staleTime: "static",
    refetchInterval: 12_000,
    gcTime: 0,
  });
}

export function useStartText() {
  const { t } = useTranslation("queue");
  const f = useFormat();
  return ({ earliest, latest }: Schema<"Start">) => {
    if (!earliest) return t("start.unknown");
    return latest ? f.near(earliest, latest) : t("start.orLater", { time: f.near(earliest) });
  };
}
