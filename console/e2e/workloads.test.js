import { expect, test } from "./harness/index.js";
import { button, confirm, field, heading, link, running, site, submit } from "./labs.js";

test("a wait is explained, and its suggestion applies in one click", async ({
  serve,
  enter,
  audit,
}) => {
  const server = await serve({ site });
  await running(server, "bo", { gpus: 4 });
  await running(server, "ada", { gpus: 2 });
  const { id } = await submit(server, "ada", { name: "wide", gpus: 4 });
  const page = await enter(server, "ada");
  await link(page, "wide").click();
  await expect(heading(page, "Waiting for room")).toBeVisible();
  await expect(
    page.getByText((await server.api("GET", `/workloads/${id}/why`)).reason),
  ).toBeVisible();

  await button(page, "Treat it as short").click();
  await expect(heading(page, "Short job")).toBeVisible();
  await audit(page);

  await button(page, "Apply: Ask for 2 GPUs").click();
  await expect(heading(page, "Running, and safe from eviction")).toBeVisible();
  expect(await server.api("GET", `/workloads/${id}`)).toMatchObject({ state: "running", gpus: 2 });
});

test("an eviction says what it kept and lost, and the job can be resized, stopped and rerun", async ({
  serve,
  enter,
  audit,
}) => {
  const server = await serve({ site });
  const { id } = await running(server, "ada", { gpus: 6 });
  const page = await enter(server, "ada", `/workloads/${id}`);
  await expect(heading(page, "Running, and may be evicted")).toBeVisible();
  const claimant = await running(server, "bo", { gpus: 4 });
  await expect(heading(page, "What the last eviction kept and lost")).toBeVisible();
  await expect(page.getByText("Files in $TENURE_CHECKPOINT")).toBeVisible();
  await expect(link(page, `#${claimant.id}`)).toBeVisible();

  await button(page, "Resize").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "GPUs").fill("99");
  await field(dialog, "Memory").fill("0,25");
  await button(dialog, "Resize").click();
  await expect(field(dialog, "GPUs")).toHaveAttribute("aria-invalid", "true");
  await audit(page);
  await field(dialog, "GPUs").fill("3");
  await button(dialog, "Resize").click();
  await expect(page.getByText("Attempt 2 started")).toBeVisible();
  expect(await server.api("GET", `/workloads/${id}`)).toMatchObject({ gpus: 3, memory: 2 ** 28 });

  await confirm(page, "Stop");
  await expect(heading(page, "It was stopped")).toBeVisible();
  await confirm(page, "Rerun");
  await expect(page.getByText("Attempt 3 started")).toBeVisible();
});

test("names and logs stay text, and a log grows across a restart of the server", async ({
  serve,
  enter,
  tolerated,
}) => {
  const server = await serve({ site });
  const name = "<img src=x onerror=alert(1)>";
  const script = String.raw`
    printf '<script>alert(1)</script>\n\033[2J\033]0;title\007red\n10%%\r100%%\r\nbad \377 byte\n'
    until [ -e /tmp/go ]; do sleep 0.1; done; echo 'после перезапуска'; echo 42 > $TENURE_OUTPUT/answer`;
  const { id } = await running(server, "ada", { name, command: ["bash", "-c", script] });
  const page = await enter(server, "ada", `/workloads/${id}/log`);
  await expect(heading(page, name)).toBeVisible();
  const first = "<script>alert(1)</script>\n\\x1b[2J\\x1b]0;title\\x07red\n100%\nbad \ufffd byte\n";
  const log = page.getByRole("log");
  await expect.poll(() => log.textContent()).toContain(first);
  await expect(page.locator("main img, main script")).toHaveCount(0);

  tolerated.push(/ERR_|Failed to load/);
  await server.stop();
  await server.resume();
  const terminal = await enter(server, "ada", `/workloads/${id}/terminal`);
  await expect(terminal.locator(".xterm-rows")).toContainText("$");
  await terminal.keyboard.type("touch /tmp/go\n");
  await expect.poll(() => log.textContent()).toContain(`${first}после перезапуска\n`);
  expect((await log.textContent()).split("100%")).toHaveLength(2);

  await page.getByRole("searchbox").fill("BYTE");
  await expect(log).toHaveText("bad \ufffd byte");
  await link(page, "Output").click();
  await expect(page.getByText("in the group's archive")).toBeVisible();
  const address = await link(page, "Download answer").getAttribute("href");
  expect(await (await page.request.get(address)).text()).toBe("42\n");
});

test("a terminal runs a shell in the chosen worker, and follows the window's size", async ({
  serve,
  enter,
  audit,
}) => {
  const server = await serve({ site });
  const { id } = await running(server, "ada", { gpus: 1, workers: 2 });
  const page = await enter(server, "ada", `/workloads/${id}/terminal?worker=1`);
  const screen = page.locator(".xterm-rows");
  await expect(screen).toContainText("$");
  await page.keyboard.type("echo rank-$RANK-$((6*7))\n");
  await expect(screen).toContainText("rank-1-42");
  await audit(page);

  const background = (selector) =>
    page.locator(selector).evaluate((element) => getComputedStyle(element).backgroundColor);
  const light = await background(".xterm-scrollable-element");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => background(".xterm-scrollable-element")).not.toBe(light);
  expect(await background(".xterm-scrollable-element")).toBe(await background("header"));

  await page.keyboard.type("wide=$(stty size | cut -d' ' -f2); echo noted-$?\n");
  await expect(screen).toContainText("noted-0");
  await page.setViewportSize({ width: 700, height: 800 });
  await page.keyboard.type(
    "until [ $(stty size | cut -d' ' -f2) -lt $wide ]; do sleep 0.1; done; exit 3\n",
  );
  await expect(page.getByText("The shell exited with code 3.")).toBeVisible();
  await button(page, "Open a new shell").click();
  await expect(screen).not.toContainText("rank-1-42");
  await expect(screen).toContainText("$");
  await page.keyboard.press("Shift+Tab");
  await expect(page.getByRole("textbox", { name: "Terminal" })).not.toBeFocused();
});

test("home counts down to a window's close, and the move keeps work running", async ({
  serve,
  enter,
  audit,
}) => {
  const server = await serve({ site });
  const hour = (from) =>
    `${String((new Date().getUTCHours() + from + 24) % 24).padStart(2, "0")}:00`;
  await server.api("PATCH", "/site", {
    queues: [{ name: "night", priority: 10 }],
    plans: [
      { name: "nights", gpus: 6, queues: ["night"], windows: [`Mon-Sun ${hour(-1)}-${hour(3)}`] },
    ],
    projects: [{ name: "detection", plan: "nights" }],
  });
  const { id } = await running(server, "ada", { gpus: 2, queue: "night" });
  const page = await enter(server, "ada");
  await expect(page.getByText("The window closes in").locator("..")).toContainText(/[23] hr/);
  await expect(page.getByRole("meter", { name: "GPUs · plan nights" })).toHaveAttribute(
    "aria-valuenow",
    "2",
  );
  await audit(page);
  await button(page, "Move to the default queue").click();
  await expect(button(page, "Move to the default queue")).toHaveCount(0);
  expect(await server.api("GET", `/workloads/${id}`)).toMatchObject({
    queue: "default",
    state: "running",
    attempts: 1,
  });
});
