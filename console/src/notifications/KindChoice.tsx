import { Checkbox, type CheckboxGroupProps, SimpleGrid } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { kinds } from "./kinds";

export function KindChoice(group: Omit<CheckboxGroupProps, "children">) {
  const { t } = useTranslation("notifications");
  return (
    <Checkbox.Group {...group}>
      <SimpleGrid minColWidth="14rem" spacing="sm" my="xs">
        {kinds.map((kind) => (
          <Checkbox key={kind} value={kind} label={t(`kinds.${kind}`)} />
        ))}
      </SimpleGrid>
    </Checkbox.Group>
  );
}
