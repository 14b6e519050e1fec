import { expect, test } from "./harness/index.js";
import { button, confirm, field, heading, link, running, site } from "./labs.js";

const launched = async (page, server) => {
  await page.waitForURL(/\/workloads\/\d+$/);
  return server.api("GET", new URL(page.url()).pathname);
};

test("a newcomer makes a project, and is offered only what its plan allows", async ({
  serve,
  enter,
  audit,
}) => {
  const page = await enter(await serve({ site }), "newcomer");
  await expect(page.getByText("First, you need a project")).toBeVisible();
  await audit(page);
  await button(page, "Make my project").click();
  await page.getByRole("link", { name: "Launch a job" }).click();
  await expect(heading(page, "Starts at once")).toBeVisible();
  await expect(button(page, "1 GPU")).toHaveAttribute("aria-pressed", "true");
  await expect(button(page, "2 GPUs")).toHaveCount(0);
  await field(page, "GPUs").fill("2");
  await expect(heading(page, "Cannot run like this")).toBeVisible();
  await page.getByRole("button", { name: "Apply: Ask for 1 GPU" }).click();
  await expect(heading(page, "Starts at once")).toBeVisible();
});

test("the form warns of eviction, and offers protection", async ({ serve, enter }) => {
  const page = await enter(await serve({ site }), "ada", "/launch/job");
  await expect(page.getByText("Other work cannot evict it.")).toBeVisible();
  await expect(heading(page, "Occupancy")).toBeVisible();
  await field(page, "GPUs").fill("6");
  await expect(page.getByText("It may be evicted.")).toBeVisible();
  await button(page, "Protect it").click();
  await expect(page.getByRole("switch", { name: "Protect it from eviction" })).toBeChecked();
  await expect(heading(page, "Cannot run like this")).toBeVisible();
  await button(page, "Apply: Let it borrow").click();
  await expect(page.getByText("It may be evicted.")).toBeVisible();
});

test("Spot waits again after an eviction, until it reaches its bound", async ({
  serve,
  enter,
  audit,
}) => {
  const server = await serve({ site });
  const page = await enter(server, "ada", "/launch/job");
  await field(page, "Command").fill("sleep 600");
  await button(page, "8 GPUs").click();
  await page.getByRole("radio", { name: "Spot" }).click();
  await field(page, "Most requeues").fill("1");
  const market = page.locator("section", { has: heading(page, "Spot") });
  await expect(market).toContainText(/8 GPUs.*basement.*0\.4 a GPU-hour.*3\.2/);
  await expect(heading(page, "Occupancy")).toHaveCount(0);
  await audit(page);
  await button(page, "Launch a job").click();
  const { id } = await launched(page, server);
  await server.reaches(id, "running");

  const first = await running(server, "bo", { gpus: 1 });
  await expect(heading(page, "Waiting for room")).toBeVisible();
  await server.api("POST", `/workloads/${first.id}/cancel`);
  await expect(page.getByText("Attempt 2 started")).toBeVisible();
  await running(server, "bo", { gpus: 1 });
  await expect(heading(page, "It failed")).toBeVisible();
  await expect(page.getByText("has used its max_requeues of 1").first()).toBeVisible();
});

test("a fault stands beside its field, and what was typed is kept", async ({
  serve,
  enter,
  audit,
}) => {
  const server = await serve({ site });
  const page = await enter(server, "ada", "/launch/job");
  await button(page, "Launch a job").click();
  await expect(field(page, "Command")).toBeFocused();
  await expect(field(page, "Command")).toHaveAccessibleDescription(/Type the command/);

  const command = `echo "$GREETING" | tr a-z A-Z`;
  await field(page, "Command").fill(command);
  await page.getByText("More options").click();
  const faults = [
    ["GPUs", "lots", /lots/, "0,5"],
    ["Memory", "much", /much/, "0.25"],
    ["Workers", "two", /number/, ""],
    ["Time limit", "90", /Add a unit/, "90m"],
    ["Array", "5-1", /5-1/, ""],
    ["Waits for", "afterok:999", /999/, ""],
    [
      "Environment variables",
      "A=1\nnonsense",
      /Line 2/,
      "# note\nexport GREETING='<b>hi</b> there'",
    ],
  ];
  for (const [name, bad, cause, good] of faults) {
    await field(page, name).fill(bad);
    await expect(field(page, name)).toHaveAccessibleDescription(cause);
    await button(page, "Launch a job").click();
    await expect(field(page, name)).toBeFocused();
    await expect(field(page, name)).toHaveValue(bad);
    if (name === "GPUs") await audit(page);
    await field(page, name).fill(good);
  }
  await expect(field(page, "Command")).toHaveValue(command);
  expect(await server.api("GET", "/workloads?all=true")).toEqual([]);

  await button(page, "Launch a job").click();
  expect(await launched(page, server)).toMatchObject({
    gpus: 0.5,
    memory: 2 ** 28,
    time_limit: 5400,
  });
  await link(page, "Log").click();
  await expect(page.getByRole("log")).toContainText("<B>HI</B> THERE");
});

test("a Slurm script saved on Windows runs as an array, with a volume and a secret", async ({
  serve,
  enter,
  audit,
}) => {
  const server = await serve({ site });
  for (const name of ["corpus", "unwanted"])
    await server.api("POST", "/volumes", { name, project: "detection", size: "1Gi" });
  await server.api("PUT", "/projects/detection/secrets/HUB_TOKEN", { value: "sesame" });
  const script = `#!/bin/bash
#SBATCH --job-name=sweep --gpus=2 --mem=128M --array=0-2%1
#SBATCH --mail-type=END
echo "$1 $HUB_TOKEN" $(ls /volumes)
sleep 600
`.replaceAll("\n", "\r\n");
  const page = await enter(server, "ada", "/launch/job");
  await page.getByText("A Slurm script", { exact: true }).click();
  const upload = (name, buffer) =>
    page.locator("input[type=file]").setInputFiles({ name, buffer, mimeType: "text/plain" });
  await upload("model.pt", Buffer.from([0x80, 0, 0xff]));
  await expect(field(page, "Script")).toHaveAccessibleDescription(/model.pt is not text/);
  await field(page, "Script").fill("#!/bin/bash\n#SBATCH --time=soon\ntrue");
  await expect(field(page, "Script")).toHaveAccessibleDescription(/^Line 2/);
  await upload("sweep.sh", Buffer.from(`\ufeff${script}`, "utf16le"));
  await expect(page.getByText("An array of 3 tasks")).toBeVisible();
  await expect(page.getByRole("note")).toContainText("mail-type");

  await field(page, "The script's arguments").fill("'two  words'");
  await page.getByRole("checkbox", { name: "unwanted" }).uncheck();
  await page.getByRole("switch", { name: "Read-only: corpus" }).check();
  await page.getByRole("combobox", { name: "Secrets as variables" }).press("ArrowDown");
  await page.getByRole("option", { name: "HUB_TOKEN" }).click();
  await heading(page, "Volumes and secrets").click();
  await audit(page);
  await button(page, "Launch a job").click();
  const { id, ...job } = await launched(page, server);
  expect(job).toMatchObject({ name: "sweep", gpus: 2 });
  await link(page, "Log").click();
  await expect
    .poll(() => page.getByRole("log").textContent())
    .toMatch(/two {2}words sesame .*corpus\n/);
  expect((await server.api("GET", `/workloads/${id}`)).volumes).toContainEqual(
    expect.objectContaining({ name: "corpus", access: "read" }),
  );
  await link(page, "Script").click();
  await expect(page.getByRole("group", { name: "sweep.sh" })).toContainText("--array=0-2%1");

  await link(page, "Array").click();
  await expect(page.getByTitle("2: Waiting")).toBeVisible();
  await audit(page);
  await confirm(page, "Stop all tasks");
  await expect(page.getByTitle(/^\d: Cancelled/)).toHaveCount(3);
});
