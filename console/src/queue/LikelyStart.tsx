import { Group, Text } from "@mantine/core";
import { Clock } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Schema } from "@/api";
import { useStartText } from "./forecasts";

/** A forecast, with how far to trust it. */
export function LikelyStart({ start }: { start: Schema<"Start"> }) {
  const { t } = useTranslation("queue");
  const time = useStartText()(start);
  return (
    <Group gap={10} wrap="nowrap" align="start">
      <Clock size={16} color="var(--ink-soft)" style={{ flex: "none", marginTop: 3 }} />
      <div>
        <Text fw={540}>{t("start.is", { time })}</Text>
        <Text c="dimmed" fz={13}>
          {start.doubt ? t(`start.doubts.${start.doubt}`) : t("start.hint")}
        </Text>
      </div>
    </Group>
  );
}
