// The pages for Kubernetes, on a real cluster.

import { launched } from "./harness/launched.js";
import { expect, phone, test as base } from "./harness/index.js";

const test = base.extend({ cluster: launched("serve_cluster.py") });

const web = (image, page, more = "") => `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels:
        app: web
        platform-go/dra-claim-name: '{{ gpuClaimName "serve" }}'
    spec:
      terminationGracePeriodSeconds: 1${more}
      containers:
        - name: web
          image: ${image}
          command: [sh, -c, "echo '<b>${page}</b>'; exec sleep 600"]
          resources: {limits: {cpu: 200m, memory: 64Mi}}
`;

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("main").getByRole("link", { name, exact: true });
const field = (scope, name) => scope.getByRole("textbox", { name });
const row = (page, name) => page.getByRole("row", { name });
const heading = (page, name) => page.getByRole("heading", { name, exact: true });
const confirm = (page, label) => button(page.getByRole("dialog"), label).click();

async function choose(page, name, option) {
  await page.getByRole("combobox", { name, exact: true }).click();
  await page.getByRole("option", { name: option }).click();
}

async function makeClaim(page, audit) {
  const dialog = page.getByRole("dialog");
  await button(page, "New claim").click();
  await field(dialog, "Name").fill("third");
  await field(dialog, "GPUs").fill("1.5");
  await button(dialog, "Create").click();
  await expect(field(dialog, "GPUs")).toHaveAccessibleDescription(/1\.5/);
  await audit(page);
  await field(dialog, "GPUs").fill("0,3");
  await page.keyboard.press("Enter");
  await expect(row(page, "third")).toContainText(/0\.3 GPUs.*Pending/);
}

async function pushConfig(page, audit, image) {
  const text = field(page, "YAML");
  const refused = web(image, "one", "\n      hostNetwork: true");
  await link(page, "Push a config").click();
  const file = { name: "web.yaml", mimeType: "text/yaml", buffer: Buffer.from(refused) };
  await page.locator("input[type=file]").setInputFiles(file);
  await expect(field(page, "Name")).toHaveValue("web");
  await button(page, "Push").click();
  await expect(text).toHaveAccessibleDescription(/Line 14: .*hostNetwork/);
  await expect(text).toBeFocused();
  await expect(text).toHaveValue(refused);
  const selected = (it) => it.value.slice(it.selectionStart, it.selectionEnd).trim();
  expect(await text.evaluate(selected)).toBe("hostNetwork: true");
  await audit(page);
  await text.fill(web(image, "one"));
  await button(page, "Push").click();
  await expect(page.getByRole("group", { name: "web.yaml" })).toContainText("<b>one</b>");
  await audit(page);
}

async function deploy(page, audit) {
  await link(page, "Deploy").click();
  await button(page, "Deploy").click();
  const slot = page.getByRole("combobox", { name: "serve" });
  await expect(slot).toHaveAccessibleDescription("This slot needs a claim");
  await audit(page);
  await button(page, "New claim").click();
  await field(page.getByRole("dialog"), "Name").fill("whole");
  await page.keyboard.press("Enter");
  await expect(slot).toHaveValue("whole · 1 GPU");
  await choose(page, "serve", "third");
  await button(page, "Deploy").click();
  await expect(heading(page, "Pods running: 2 of 2")).toBeVisible();
  await expect(row(page, "serve")).toContainText(/third.*Bound.*real \[\d\]/);
  await audit(page);
}

/** The second revision has an image that is not there. */
async function breakAndRollBack(page, audit, image) {
  await link(page, "web").click();
  // The deployment's page has an Edit too, and stays until the config's is drawn.
  await expect(link(page, "History")).toBeVisible();
  await link(page, "Edit").click();
  await expect(field(page, "YAML")).toHaveValue(web(image, "one"));
  await field(page, "YAML").fill(web("localhost/test/absent:1", "one"));
  await button(page, "Push").click();
  await link(page, "Changes").click();
  await expect(page.locator("del")).toContainText(image);
  await expect(page.locator("ins")).toContainText("absent:1");
  await audit(page);

  await page.goto("/projects/pa/deployments/web");
  await link(page, "Deploy revision 2").click();
  await button(page, "Deploy").click();
  await expect(heading(page, "Its pods cannot run")).toBeVisible();
  await expect(page.getByRole("main")).toContainText("absent:1");
  await audit(page);
  await button(page, "Roll back").click();
  await confirm(page, "Roll back");
  await expect(heading(page, "Pods running: 2 of 2")).toBeVisible();

  await link(page, "web").click();
  await link(page, "History").click();
  await expect(row(page, "Revision 1")).toContainText("Deployed");
  await button(page, "Roll back to revision 1").click();
  await confirm(page, "Roll back");
  await expect(row(page, "Revision 3")).toContainText("Deployed");
  await audit(page);
}

/** A member sees what is deployed, but no config's text, and changes none of it. */
async function lookAsMember(page, audit, image) {
  await expect(row(page, "web")).toContainText(/Running.*2 \/ 2/);
  await expect(link(page, "New deployment")).toHaveCount(0);
  await audit(page);
  await link(page, "web").first().click();
  await page.getByRole("link", { name: /^web-/ }).first().click();
  await expect(page.getByRole("main")).toContainText(`Image${image}`);
  await link(page, "web").click();
  await page.getByRole("link", { name: /^real/ }).click();
  await expect(page.getByText("Enforced by the card's driver")).toBeVisible();
  await page.goto("/projects/pa/configs/web");
  await expect(page.getByText("Its text is not shown to you")).toBeVisible();
}

/** The form offers a choice only of two classes or more, and this cluster's cards are of one. */
async function offerAnotherClass(page, cluster) {
  const json = await cluster.api("GET", "/cluster");
  json.device_classes.push("mig.nvidia.com");
  await page.route("**/api/v1/cluster", (route) => route.fulfill({ json }));
}

async function launchInImage(page, audit, images) {
  await page.goto("/launch/job?project=pa");
  await expect(field(page, "Image")).toHaveAttribute("placeholder", images.base);
  await field(page, "Image").fill("elsewhere.example/train:1");
  await expect(field(page, "Image")).toHaveAccessibleDescription(/not from this site's registries/);
  await audit(page);
  await field(page, "Image").fill(images.private);
  await choose(page, "Pull secret", "login");
  await field(page, "Command").fill("true");
  await field(page, "CPUs").fill("0.25");
  await field(page, /^Memory/).fill("128Mi");
  await choose(page, "Device class", "mig.nvidia.com");
  await expect(heading(page, "Cannot run like this")).toBeVisible();
  await button(page, "Launch a job").click();
  await expect(page.getByRole("combobox", { name: "Device class" })).toHaveAccessibleDescription(
    /has no device of that class/,
  );
  await choose(page, "Device class", /^hami/);
  await button(page, "Launch a job").click();
  await expect(page.getByRole("main")).toContainText(`Image${images.private}`);
  await expect(page.getByRole("main")).toContainText("Device classhami");
}

async function administer(page, audit, server) {
  await link(page, "Kubernetes").click();
  await expect(page.getByRole("main")).toContainText(/API serverAnswers.*Versionv1\./);
  await expect(page.getByRole("note")).toContainText("1.35");
  await field(page, "Default image").fill("elsewhere.example/base:1");
  await button(page, "Save").click();
  await expect(field(page, "Default image")).toHaveAccessibleDescription(/^The image/);
  await audit(page);
  await field(page, "Default image").clear();
  await button(page, "Save").click();
  await expect.poll(() => server.api("GET", "/cluster")).not.toHaveProperty("default_image");
  expect((await server.api("GET", "/cluster")).registries).toContain("localhost/test");

  await link(page, "Storage").click();
  const lane = (name) => field(page.getByRole("group", { name }), "StorageClass");
  await expect(lane("fast-rwo")).toHaveValue("local");
  await lane("shared-rwx").fill("nfs");
  await button(page, "Save").click();
  await expect
    .poll(async () => (await server.api("GET", "/storage")).lanes)
    .toContainEqual({ name: "shared-rwx", storage_class: "nfs" });
  await audit(page);

  await page.goto("/launch/job?project=pa");
  await expect(field(page, "Image")).toHaveAccessibleDescription(/Name an image/);

  await page.goto("/occupancy?pool=sim");
  await expect(page.locator("section", { hasText: "sim-2" })).toContainText("Unschedulable");
}

async function deleteAll(page) {
  await page.goto("/projects/pa/claims");
  await button(page, "Delete third").click();
  await confirm(page, "Delete");
  await expect(page.getByRole("dialog")).toContainText("used by deployment web");
  await page.keyboard.press("Escape");
  await link(page, "web").click();
  await button(page, "Delete").click();
  await confirm(page, "Delete");
  await expect(page.getByText("No deployments")).toBeVisible();
  await link(page, "Configs").click();
  await link(page, "web").click();
  await button(page, "Delete").click();
  await confirm(page, "Delete");
  await expect(page.getByText("No configs")).toBeVisible();
  await link(page, "Claims").click();
  await button(page, "Delete third").click();
  await confirm(page, "Delete");
  await expect(row(page, "third")).toHaveCount(0);
  await expect(row(page, "whole")).toBeVisible();
}

test("a manager deploys a config on a claim, rolls it back and deletes it", async ({
  cluster,
  enter,
  audit,
}) => {
  const { images } = cluster;
  await cluster.api("PUT", "/projects/pa/secrets/login", { value: images.login });
  const manager = await enter(cluster, "max", "/projects/pa/claims");
  await makeClaim(manager, audit);
  await link(manager, "Configs").click();
  await pushConfig(manager, audit, images.base);
  await deploy(manager, audit);

  const darkPhone = { colorScheme: "dark", viewport: phone };
  const member = await enter(cluster, "ada", "/projects/pa/deployments", darkPhone);
  await lookAsMember(member, audit, images.base);
  await offerAnotherClass(member, cluster);
  await launchInImage(member, audit, images);
  await breakAndRollBack(manager, audit, images.base);
  await expect(heading(member, "It finished")).toBeVisible();

  await administer(await enter(cluster, "admin", "/admin"), audit, cluster);
  await deleteAll(manager);
});

test("one machine shows nothing of Kubernetes", async ({ serve, enter }) => {
  const server = await serve({ site: "groups: [{name: a}]\nprojects: [{name: pa, group: a}]" });
  const page = await enter(server, "admin", "/projects/pa/claims");
  await expect(link(page, "Overview")).toHaveAttribute("aria-current", "page");
  await expect(link(page, "Claims")).toHaveCount(0);
  await page.goto("/admin/storage");
  await expect(field(page, "fast-rwo")).toBeVisible();
  await expect(link(page, "Kubernetes")).toHaveCount(0);
  await page.goto("/projects/pa/push");
  await expect(page.getByText("This site runs on one machine")).toBeVisible();
});
