import { Button } from "@mantine/core";
import { Scale } from "lucide-react";
import { useTranslation } from "react-i18next";
import { call, useAction, useGet } from "@/api";
import { useFormat } from "@/format";
import { useCan } from "@/session";
import { Empty, Facts, Loaded, Page, Section } from "@/ui";
import { HistoryButton } from "./HistoryButton";
import { Proposal } from "./Proposal";
import { TermButton } from "./TermButton";

export default function ReviewPage() {
  const { t } = useTranslation("admin");
  const f = useFormat();
  const can = useCan();
  const propose = useAction(() => call("post", "/api/v1/review/propose"));
  return (
    <Page
      title={t("review.title")}
      description={t("review.about")}
      actions={
        <>
          {can("history.export") && <HistoryButton />}
          {can("review.manage") && (
            <Button
              variant="default"
              leftSection={<Scale size={16} />}
              loading={propose.isPending}
              onClick={() => propose.mutate()}
            >
              {t("review.propose")}
            </Button>
          )}
        </>
      }
    >
      <Loaded query={useGet("/api/v1/review")}>
        {({ proposal, review, next_due, largest_change }) => (
          <>
            {proposal ? (
              <Proposal proposal={proposal} />
            ) : (
              <Section>
                <Empty icon={Scale} title={t("review.none")} hint={t("review.noneHint")} />
              </Section>
            )}
            <Section
              title={t("term.title")}
              description={t("term.about")}
              actions={can("site.manage") && <TermButton />}
            >
              <Facts
                items={[
                  [t("term.review"), t(`term.reviews.${review}`)],
                  [t("term.nextDue"), next_due && f.utcDate(next_due)],
                  [
                    t("term.largestChange"),
                    largest_change === undefined ? t("term.any") : f.percent(largest_change / 100),
                  ],
                ]}
              />
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}
