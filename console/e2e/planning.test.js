// Forecasts, usage and allowances, and the review of Mins.

import { readFile } from "node:fs/promises";
import { expect, test } from "./harness/index.js";
import { button, confirm, field, heading, link, running, site, submit } from "./labs.js";

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFile(await download.path(), "utf8");
}

test("waiting work has a likely start, or is told why not", async ({ serve, enter }) => {
  const server = await serve({ site });
  await running(server, "ada", { gpus: 8, time_limit: "2h" });
  await submit(server, "ada", { name: "next", gpus: 8 });
  const range = /\d:\d\d.*–.*\d:\d\d/;

  const page = await enter(server, "ada", "/launch/job");
  await field(page, "GPUs").fill("8");
  await expect(page.getByText("Likely start: unknown")).toBeVisible();
  await expect(page.getByText("Nothing says when what it waits for will end.")).toBeVisible();

  // The queue is drawn while its forecasts are held back.
  let release;
  const drawn = new Promise((resolve) => (release = resolve));
  await page.route("**/api/v1/forecasts", (route) => drawn.then(() => route.continue()));
  await link(page, "Queue").click();
  const row = page.getByRole("row", { name: /next/ });
  await expect(row).toContainText("…");
  release();
  await expect(row.getByRole("cell", { name: range })).toBeVisible();
  await row.getByRole("link").click();
  await expect(heading(page, "next")).toBeVisible();
  await expect(page.getByText("Likely start:")).toHaveText(range);
  await link(page, "Loans").click();
  await expect(page.getByText("Likely back:")).toBeVisible();
});

test("usage is charted, narrowed and saved as CSV", async ({ demo, enter }) => {
  const page = await enter(demo, "admin", "/usage?period=week");
  await expect(page.getByRole("img", { name: /stacked chart/ }).locator("canvas")).toBeVisible();
  await expect(page.getByText("Utilisation")).toBeVisible();
  await link(page, "vision").click();
  await expect(link(page.getByRole("table"), "segmentation")).toBeVisible();
  const csv = await downloaded(page, "Download CSV");
  expect(csv).toMatch(/^\uFEFF"?from"?,"?project.*segmentation/s);
  expect(csv).not.toContain("grasping");

  await page.getByRole("combobox", { name: "Period" }).selectOption("Other dates");
  await page.getByLabel("First day").fill("2020-01-01");
  await page.getByLabel("Last day").fill("2020-01-31");
  await expect(page.getByText("Nothing was used in this period")).toBeVisible();
});

test("an admin sets an allowance, which holds work back once spent", async ({ serve, enter }) => {
  const server = await serve({ site });
  const page = await enter(server, "admin", "/projects/detection");
  await button(page, "Set the allowance").click();
  await field(page, "GPU-hours").fill("0");
  await button(page, "Save").click();
  await expect(page.getByRole("meter", { name: "detection: GPU-hours" })).toBeVisible();
  await link(page, "Notifications: 1 unread").waitFor(); // the scheduler has heard
  await page.goto(`/workloads/${(await submit(server, "ada", { gpus: 1 })).id}`);
  await expect(heading(page, "Waiting: its project's allowance is spent")).toBeVisible();
});

test("an admin sets the term, then proposes and applies Mins", async ({ serve, enter }) => {
  const server = await serve({ options: ["--demo"] });
  const page = await enter(server, "admin", "/admin/review");
  await expect(page.getByText("No proposal yet")).toBeVisible();
  await button(page, "Edit").click();
  await field(page, "Terms begin on").fill("02-15, 9-1");
  await button(page, "Save").click();
  await expect(field(page, "Terms begin on")).toHaveAccessibleDescription(/'9-1' must be a month/);
  await field(page, "Terms begin on").fill("02-15, 09-01");
  await field(page, "Largest change").fill("30%");
  await button(page, "Save").click();
  await expect(page.getByText(/^(Feb 15|Sep 1), /)).toBeVisible();
  await button(page, "Edit").click();
  await expect(field(page, "Terms begin on")).toHaveValue("02-15, 09-01");
  await expect(field(page, "Largest change")).toHaveValue("30%");
  await page.keyboard.press("Escape");

  await button(page, "Propose").click();
  await page.getByRole("table", { name: "Proposal" }).waitFor();
  const { mins } = (await server.api("GET", "/review")).proposal;
  const { group, today, proposed } = mins.find((min) => min.today !== min.proposed);
  await expect(page.getByRole("row", { name: group })).toContainText(`${today} → ${proposed}`);
  await confirm(page, "Apply");
  await expect(page.getByText("admin applied it")).toBeVisible();
  expect((await server.api("GET", `/groups/${group}`)).budgets[0].min.gpus).toBe(proposed);

  await button(page, "Download the history").click();
  expect(await downloaded(page, "site.yaml")).toContain(group);
  expect(await downloaded(page, "jobs.csv")).toContain(group);
});
