import { gzipSync } from "node:zlib";
import { expect, phone, settled, test } from "./harness/index.js";

const site = "users: [{name: ada}]";
const heading = (page) => page.getByRole("heading", { level: 1 });
const link = (page, name) =>
  page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });

test("pages reconnect by themselves after a restart", async ({ serve, enter, tolerated }) => {
  tolerated.push(/net::ERR_|status of 503|dynamically imported module/);
  const server = await serve({ site });
  const page = await enter(server, "ada", "/account");
  const wanderer = await enter(server, "ada", "/account");
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("half typed");
  await settled(wanderer);

  await server.stop();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await link(wanderer, "Workloads").click();
  await expect(wanderer.getByText("will load once it is back")).toBeVisible();

  await server.resume();
  await expect(page.getByText("Reconnecting…")).toBeHidden();
  await expect(heading(wanderer)).toHaveText("Workloads");
  await server.api("PATCH", "/users/ada", { email: "ada@example.edu" });
  await expect(page.getByText("ada@example.edu", { exact: true })).toBeVisible();
  await expect(page.getByRole("textbox", { name: "Name" })).toHaveValue("half typed");
});

test("a keyboard skips the menu, follows a link, and returns from a dialog", async ({
  demo,
  enter,
}) => {
  const page = await enter(demo, "vision-1", "/account");
  await settled(page);
  await page.keyboard.press("Tab");
  await expect(page.getByRole("link", { name: "Skip to the content" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toBeFocused();

  const opener = page.getByRole("button", { name: "New token" });
  await opener.press("Enter");
  await expect(page.getByRole("textbox", { name: "Name" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(opener).toBeFocused();

  await link(page, "Queue").press("Enter");
  await expect(page).toHaveTitle("Queue · Tenure");
  await expect(page.getByRole("main")).toBeFocused();
});

test("a phone's menu opens, and closes on a choice", async ({ demo, enter, audit }) => {
  const page = await enter(demo, "vision-1", "/account", { viewport: phone, colorScheme: "dark" });
  await page.getByRole("button", { name: "Menu" }).click();
  await expect(link(page, "Queue")).toBeVisible();
  await expect(link(page, "Admin")).toBeHidden();
  await audit(page);
  await link(page, "Queue").click();
  await expect(heading(page)).toHaveText("Queue");
  await expect(link(page, "Queue")).toBeHidden();
});

test("a wrong address and a forbidden page each say so", async ({ demo, enter, audit }) => {
  const page = await enter(demo, "vision-1", "/no/such/page");
  await expect(page.getByText("There is no page at this address")).toBeVisible();
  await audit(page);
  await page.goto("/admin/audit");
  await expect(page.getByText("This page is not open to you")).toBeVisible();
});

test("the first page takes under 400 KB of compressed script", async ({ demo, enter }) => {
  // Russian has the longest texts.
  const page = await enter(demo, "vision-1", "/", { locale: "ru" });
  await settled(page);
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  let bytes = 0;
  for (const url of fetched.filter((url) => url.endsWith(".js"))) {
    bytes += gzipSync(await (await page.request.get(url)).body()).length;
  }
  console.log(`The home page fetched ${Math.round(bytes / 1000)} KB of compressed script.`);
  expect(bytes).toBeGreaterThan(50_000); // React alone
  expect(bytes).toBeLessThan(400_000);
});
