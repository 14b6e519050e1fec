import i18next from "i18next";
import { useMemo } from "react";
import { useLanguage } from "@/i18n/useLanguage";

/** The words that every area shares. */
export function useWords() {
  const language = useLanguage();
  return useMemo(() => i18next.getFixedT(language, "common"), [language]);
}
