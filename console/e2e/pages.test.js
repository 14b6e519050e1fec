// Every page of the route table, and each of its tabs, as three people and in both themes.

import { routes } from "../tools/routes.js";
import { findingsOn } from "./harness/browser.js";
import { desktop, expect, phone, settled, test, until } from "./harness/index.js";

const markup = "<img src=x onerror=alert(1)>"; // as HTML, it would fail to load and be reported
const site = `
users: [{name: ada, full_name: "${markup}"}, {name: head}, {name: bo}]
queues: [{name: night, priority: 10}]
plans: [{name: nights, gpus: 8, queues: [night], windows: ["Mon-Sun 20:00-08:00"]}]
pools: [{name: default, lending: open}]
groups:
  - {name: vision, members: {ada: member, head: admin}, budgets: [{pool: default, min: {gpus: 4}}]}
  - {name: nlp, members: {bo: member}, budgets: [{pool: default, min: {gpus: 4}}]}
projects:
  - {name: detect, group: vision, plan: nights, members: {head: admin}, member_groups: {vision: member}}
  - {name: parse, group: nlp, member_groups: {nlp: member}}
grants: [{name: on-call, user: bo, permission: nodes.manage}]`;

/** Gives each page something to show. The answer fills the parameter of each route that has one. */
async function furnish(server) {
  const project = "detect";
  const token = await server.tokenOf("ada");
  const add = async (path, body) => (await server.api("POST", path, body, token)).id;
  const job = await server.submit("ada", {
    project,
    gpus: 1,
    command: ["sh", "-c", `echo '${markup}'; sleep 900`],
  });
  const borrower = await server.submit("bo", { project: "parse", gpus: 5 });
  await server.submit("bo", { project: "parse", gpus: 4 }); // waits
  await server.reaches(borrower.id, "running");
  await server.api("POST", "/network-rules", { from: "nlp", to_group: "vision", note: markup });
  const volume = { name: "data", group: "vision", size: "1Gi", members: "write" };
  return {
    "/admin/plans": ["nights"],
    "/admin/pools": ["default"],
    "/admin/users": ["ada"],
    "/groups": ["vision"],
    "/launch": ["workspace", "job", "service"],
    "/projects": [project],
    "/scratch": [], // a file system takes the disks of scratch.test.js
    "/services": [await add("/services", { project, name: "model", command: ["sleep", "900"] })],
    "/volumes": [(await server.api("POST", "/volumes", volume)).id],
    "/workloads": [job.id],
    "/workspaces": [await add("/workspaces", { project, name: "notebook", gpus: 3 })],
  };
}

function pathsOf(route, samples) {
  const [base, parameter] = route.split("/:");
  if (!parameter) return [route];
  if (!samples[base]) throw new Error(`${route} needs a sample`);
  return samples[base].map((sample) => `${base}/${sample}`);
}

/** Goes to a path as the Back button would, which is quicker than loading the console again. */
function visitorOf(page) {
  const unanswered = new Set();
  page.on("request", (request) => unanswered.add(request));
  page.on("response", (response) => unanswered.delete(response.request()));
  page.on("requestfailed", (request) => unanswered.delete(request));
  const nowhere = page.getByText("There is no page at this address");
  const go = (path) =>
    page.evaluate((path) => {
      history.pushState(null, "", path);
      dispatchEvent(new PopStateEvent("popstate"));
    }, path);

  return async (path) => {
    await go("/nowhere"); // so that the last page is not taken for the next
    await nowhere.waitFor();
    await go(path);
    await nowhere.waitFor({ state: "detached" });
    await until(
      `${path} to have its data`,
      async () => (await settled(page)) && unanswered.size === 0,
    );
  };
}

/** All of axe's rules in the light theme, contrast in the dark one, and the width of a phone. */
async function inspect(page) {
  const findings = await findingsOn(page);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.locator("html[data-mantine-color-scheme=dark]").waitFor();
  await page.setViewportSize(phone);
  findings.push(...(await findingsOn(page, { runOnly: ["color-contrast", "link-in-text-block"] })));
  await page.setViewportSize(desktop);
  await page.emulateMedia({ colorScheme: "light" });
  await page.locator("html[data-mantine-color-scheme=light]").waitFor();
  return findings;
}

test("every page works for a member, a group's admin and the site's admin", async ({
  serve,
  enter,
}) => {
  test.slow();
  const programs = ["--workspace-programs", process.env.TENURE_PROGRAMS];
  const server = await serve({ site, options: ["--simulated-gpus", "8", ...programs] });
  const samples = await furnish(server);
  const inspected = new Set();

  for (const user of ["ada", "head", "admin"]) {
    // A request is not for a colleague to read, so each files their own.
    const wish = { kind: "quota", project: "detect", gpus: 2, reason: markup };
    const filed = await server.api("POST", "/requests", wish, await server.tokenOf(user));
    samples["/requests"] = [filed.id];
    const page = await enter(server, user, "/account");
    const main = page.getByRole("main");
    await main.waitFor();
    const visit = visitorOf(page);
    const paths = new Set(routes.flatMap((route) => pathsOf(route, samples)));

    for (const path of paths) {
      await visit(path);
      const tabs = await main
        .getByRole("navigation", { name: "Parts of this page" })
        .getByRole("link")
        .evaluateAll((links) =>
          links.filter((link) => !link.ariaCurrent).map((link) => link.pathname),
        );
      for (const tab of tabs) paths.add(tab);

      const text = await main.innerText();
      const where = `${path} as ${user}`;
      expect
        .soft(text, where)
        .not.toMatch(/could not be|Not found|do not have access|\{\{|undefined|NaN/);
      const isClosed = path.startsWith("/admin") && user !== "admin";
      expect.soft(text.includes("not open to you"), where).toBe(isClosed);

      // Many pages read the same to everyone, but for the time.
      const wording = text.replace(/\d+/g, "");
      if (!inspected.has(wording)) expect.soft(await inspect(page), where).toEqual([]);
      inspected.add(wording);
    }
  }
});
