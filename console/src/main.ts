// This part is small and has no React in it, so that the texts and the server's first answers
// arrive while the browser is still compiling the rest.

import "@mantine/core/styles.layer.css";
import "@mantine/notifications/styles.layer.css";
import "./theme/global.css";

import { askEarly } from "./app/askEarly";
import { startTranslations } from "./i18n/languages";

// Drawing a page once, with its data, is quicker than drawing it empty first.
const patienceMs = 200;

async function start() {
  const answers = askEarly(new URL(location.href));
  const [{ showApp }] = await Promise.all([import("./app/App"), startTranslations()]);
  await Promise.race([answers, new Promise((resume) => setTimeout(resume, patienceMs))]);
  showApp(document.getElementById("root") as HTMLElement);
}

void start();
