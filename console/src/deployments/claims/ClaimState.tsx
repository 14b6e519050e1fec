import { Text } from "@mantine/core";
import { useTranslation } from "react-i18next";
import { Tag, TextLink } from "@/ui";
import { placeText } from "@/workloads/workload";
import type { Claim } from "../holdings";

/** Under the state is a link to the workload that holds its card, or waits for one. */
export function ClaimState({ claim: { state, workload, node, cards } }: { claim: Claim }) {
  const { t } = useTranslation("deployments");
  return (
    <>
      <Tag tone={state === "bound" ? "success" : workload ? "warning" : "neutral"}>
        {t(`claims.states.${state}`)}
      </Tag>
      {workload && (
        <Text fz={13} mt={4}>
          <TextLink to={`/workloads/${workload}`}>
            {node ? placeText([{ node, gpus: cards }]) : t("claims.why")}
          </TextLink>
        </Text>
      )}
    </>
  );
}
