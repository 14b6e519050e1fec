import { once } from "node:events";
import { createServer } from "node:http";
import { expect, phone, test } from "./harness/index.js";
import { button, field, link, site, submit } from "./labs.js";

const failing = (server) => submit(server, "ada", { name: "doomed", command: ["false"] });

test("a notification comes with no reload, and is read", async ({ serve, enter, audit }) => {
  const server = await serve({ site });
  const page = await enter(server, "ada", "/notifications", { viewport: phone });
  await expect(page.getByText("No notifications")).toBeVisible();
  const { id } = await failing(server);
  await expect(link(page, "Notifications: 1 unread")).toHaveText("1");
  await expect(link(page, `Workload #${id}`)).toHaveAttribute("href", `/workloads/${id}`);
  await audit(page);
  await button(page, "Mark all as read").press("Enter");
  await expect(link(page, "Notifications")).toHaveText("");

  await page.goto("/account");
  await page.getByRole("checkbox", { name: "Work has started" }).uncheck();
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  const token = await server.tokenOf("ada");
  expect(await server.api("GET", "/notifications/settings", undefined, token)).toEqual({
    no_mail: ["started"],
  });
});

test("an admin adds a webhook, sees its trouble and removes it", async ({
  serve,
  enter,
  audit,
}) => {
  const receiver = createServer((_, response) => response.writeHead(503).end()).unref();
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  const server = await serve({ site });
  const page = await enter(server, "admin", "/admin/webhooks");
  await button(page, "Add a webhook").click();
  await field(page, "Name").fill("chat");
  await field(page, "Address").fill("nowhere");
  await button(page, "Add").click();
  await expect(field(page, "Address")).toHaveAccessibleDescription(/must begin with https/);
  await audit(page);
  await field(page, "Address").fill(`http://127.0.0.1:${receiver.address().port}/hook`);
  await page.getByRole("checkbox", { name: "Work has failed" }).check();
  await button(page, "Add").click();
  const row = page.getByRole("row", { name: /chat/ });
  await expect(row).toContainText("Work has failed");

  await failing(server);
  await expect(row).toContainText("503");
  await button(row, "Delete chat").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("No webhooks")).toBeVisible();
  receiver.close();
});
