import i18next from "i18next";
import loadFrom from "i18next-resources-to-backend";

/** Each language's name for itself. All but English were translated by a model. */
export const languages = {
  en: "English",
  "zh-Hans": "简体中文",
  "zh-Hant": "繁體中文",
  ru: "Русский",
};
export type Language = keyof typeof languages;

const storageKey = "tenure-language";
const files = import.meta.glob<object>("../*/locales/*.json", { import: "default" });

function languageOf(tag: string): string {
  const [language = tag] = tag.split("-");
  // Only Chinese needs the table of likely scripts, which is slow to load.
  return language === "zh" ? `zh-${new Intl.Locale(tag).maximize().script}` : language;
}

function preferredLanguage(): string {
  const tags = [localStorage.getItem(storageKey) ?? [], navigator.languages].flat();
  return tags.map(languageOf).find((language) => language in languages) ?? "en";
}

export function chooseLanguage(language: Language) {
  localStorage.setItem(storageKey, language);
  void i18next.changeLanguage(language);
}

/** A language's strings come in one file, so that no page or dialog waits for its own. */
export function startTranslations() {
  i18next.on("languageChanged", (language) => (document.documentElement.lang = language));
  return i18next
    .use(
      loadFrom((language: string, area: string) =>
        files[`../${area}/locales/${language}.json`]?.(),
      ),
    )
    .init({
      lng: preferredLanguage(),
      initAsync: false, // or the texts are asked for only after a timer
      load: "currentOnly",
      fallbackLng: false,
      ns: [...new Set(Object.keys(files).map((path) => path.split("/")[1] as string))],
      defaultNS: "common",
      interpolation: { escapeValue: false }, // React escapes
    });
}
