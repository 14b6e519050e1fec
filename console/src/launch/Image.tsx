import { SimpleGrid, TextInput } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { useCluster } from "@/api";
import { useFormat } from "@/format";
import { PullSecretSelect } from "@/secrets/choices";
import { useWords } from "@/ui";
import type { Launch } from "./useLaunch";

/** Only a cluster has images. */
export function Image({ launch: { offer, input } }: { launch: Launch }) {
  const { t } = useTranslation("launch");
  const word = useWords();
  const format = useFormat();
  const cluster = useCluster();
  if (!cluster) return null;
  const { default_image, registries = [] } = cluster;
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <TextInput
        label={word("image")}
        description={registries.length > 0 && t("registries", { names: format.list(registries) })}
        placeholder={default_image}
        required={!default_image}
        spellCheck={false}
        autoCapitalize="off"
        {...input("image")}
      />
      <PullSecretSelect offer={offer} {...input("pull_secret")} />
    </SimpleGrid>
  );
}
