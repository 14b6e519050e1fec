import { useTranslation } from "react-i18next";
import { useFormat } from "@/format";
import { Section, TextLink, useWords } from "@/ui";
import { Life, PhaseTag } from "./Life";
import { type FileSystem, typeNames } from "./scratch";

/** A job's file system, on the job's page. */
export function ScratchSection({ scratch }: { scratch: FileSystem }) {
  const { t } = useTranslation("scratch");
  const word = useWords();
  const format = useFormat();
  const { id, phase, type, pool, capacity } = scratch;
  const about = [type && typeNames[type], pool, format.bytes(capacity)];
  return (
    <Section
      title={word("nav.scratch")}
      description={about.filter(Boolean).join(" · ")}
      actions={
        <>
          <PhaseTag phase={phase} />
          <TextLink to={`/scratch/${id}`}>{t("one.details")}</TextLink>
        </>
      }
    >
      <Life scratch={scratch} />
    </Section>
  );
}
