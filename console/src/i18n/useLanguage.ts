import i18next from "i18next";
import { useSyncExternalStore } from "react";

function watch(tell: () => void) {
  i18next.on("languageChanged", tell);
  return () => i18next.off("languageChanged", tell);
}

/** For hooks that every cell of a table calls, where `useTranslation` costs too much to set up. */
export function useLanguage(): string {
  return useSyncExternalStore(watch, () => i18next.language);
}
