// The pages for scratch, with real Slurm, NFS and ZFS on loop devices.

import { basename } from "node:path";
import { expect, phone, test as base } from "./harness/index.js";
import { launched } from "./harness/launched.js";

const test = base.extend({ lab: launched("serve_lab.py") });

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const link = (scope, name) => scope.getByRole("link", { name, exact: true });
const disks = (scope, words) => scope.getByRole("button", { name: new RegExp(` on .*${words}`) });
const card = (page, name) => page.getByRole("article", { name, exact: true });
const dialog = (page) => page.getByRole("dialog");
const environment = (page, name) =>
  page.locator("section", { has: page.getByRole("heading", { name: new RegExp(`^${name} `) }) });

const scriptOf = (pool, disks, ...lines) =>
  ["#!/bin/sh", `#DW jobdw type=scratch pool=${pool} capacity=${128 * disks}MiB`, ...lines].join(
    "\n",
  );

/** A job whose result cannot be staged out, since its folder is root's. */
async function submitDoomed(lab, pool, name = pool) {
  const folder = `${lab.home}/${name}`;
  await lab.sh(`mkdir ${folder}`);
  const script = scriptOf(
    pool,
    1,
    `#DW stage_in type=file source=${lab.home}/input destination=$DW_JOB_STRIPED/data`,
    `#DW stage_out type=file source=$DW_JOB_STRIPED/data destination=${folder}/result`,
    "true",
  );
  const job = { project: "pa", cpus: 0.2, memory: "128Mi", command: undefined, script };
  return { ...(await lab.submit("ada", job)), folder };
}

async function startWithForeignDisk(lab, page) {
  await lab.sh(`mkfs.ext4 -q -L theses ${lab.spares[0]}`);
  const disk_groups = [{ name: "spare", disks: { localhost: lab.spares } }];
  const extra = { name: "extra", type: "nfs", servers: ["localhost"], disk_groups };
  await lab.api("PATCH", "/site", { scratch: { environments: [extra] } });
  const section = environment(page, "extra");
  await expect(disks(section, "Unchecked")).toHaveCount(2);
  await button(section, "Start").click();
  await expect(section).toContainText("it holds data that is not Tenure's (ext4 theses)");
  return section;
}

async function wipeAndDelete(lab, page, section, audit) {
  await disks(section, "Refused").press("Enter");
  await expect(page).toHaveURL(/disk=localhost/);
  const typed = dialog(page).getByRole("textbox");
  await typed.fill(basename(lab.spares[1]));
  await typed.press("Enter");
  await expect(typed).toHaveAccessibleDescription(/not this disk's name/);
  await audit(page);
  expect(await lab.sh(`wipefs --no-act ${lab.spares[0]}`)).toContain("theses");
  await typed.fill(basename(lab.spares[0]));
  await button(dialog(page), "Wipe the disk").click();
  await expect(disks(section, "Free")).toHaveCount(2);
  expect(await lab.sh(`wipefs --no-act ${lab.spares[0]}`)).toBe("");

  await button(section, "Stop").click();
  await button(dialog(page), "Stop").click();
  await button(section, "Delete").click();
  await button(dialog(page), "Delete").click();
  await expect(section).toBeHidden();
}

test("the picture follows jobs, an admin tends disks, and an owner saves or gives up results", async ({
  lab,
  enter,
  audit,
}) => {
  const admin = await enter(lab, "admin", "/scratch");
  await expect(admin.getByText("No job has scratch now")).toBeVisible();

  await lab.sh(`cd ${lab.home}; printf precious >input; chown ada input
    setpriv --reuid ada --regid ada --clear-groups sbatch <<'END'
${scriptOf("lustre", 4, "sleep 600")}
END`);
  const saved = await submitDoomed(lab, "local");
  const lost = await submitDoomed(lab, "nfs");
  const extra = await startWithForeignDisk(lab, admin);

  const striped = card(admin, "Slurm job 1");
  await expect(striped.locator("[aria-current=step]")).toHaveText("Use");
  for (const name of ["store1", "store2"]) {
    const server = environment(admin, "fast").getByRole("group", { name });
    await expect(disks(server, "Held · Slurm job 1")).toHaveCount(2);
  }
  await expect(disks(admin, "Kept")).toHaveCount(2);
  await audit(admin);
  await striped.getByRole("button", { name: "Pick out its disks" }).press("Enter");
  await expect(admin.locator("button > [data-state]:not([data-faded])")).toHaveCount(4);
  await expect(disks(admin, "Slurm job 1").first()).toBeInViewport();
  await wipeAndDelete(lab, admin, extra, audit);

  // A colleague sees who has the disks, and can change nothing.
  const bob = await enter(lab, "bob", "/", { colorScheme: "dark" });
  await link(bob, "Scratch").click();
  await expect(card(bob, `Job #${lost.id}`)).toContainText("Permission denied");
  await expect(card(bob, "Slurm job 1").getByRole("link")).toHaveCount(0);
  await expect(bob.getByRole("button", { name: /^(Stop|Release|Retry|Salvage)/ })).toHaveCount(0);
  await audit(bob);
  await bob.close();

  const ada = await enter(lab, "ada", `/workloads/${saved.id}`, { viewport: phone });
  const warning = ada.getByRole("heading", { name: "Its results have not been saved" });
  await expect(warning).toBeInViewport();
  await expect(ada.getByText("8 B of 8 B · files: 1 of 1").first()).toBeVisible();
  await audit(ada);
  await lab.sh(`chown ada ${saved.folder}`);
  await button(ada, "Retry the stage-out").click();
  await expect(ada.getByText("Its scratch has been destroyed.", { exact: true })).toBeVisible();
  expect(await lab.sh(`cat ${saved.folder}/result`)).toBe("precious");

  await ada.goto("/scratch");
  await expect(card(ada, `Job #${lost.id}`)).toBeVisible();
  await audit(ada);
  await link(ada, `Job #${lost.id}`).click();
  await expect(warning).toBeVisible();
  await button(ada, "Release").click();
  await expect(dialog(ada)).toContainText("lost for good");
  await button(dialog(ada), "Release and lose the data").click();
  await expect(ada.getByText("ada released its scratch")).toBeVisible();

  const strayed = await submitDoomed(lab, "local", "strayed");
  await ada.goto(`/workloads/${strayed.id}`);
  await button(ada, "Salvage").click();
  const folder = dialog(ada).getByRole("textbox", { name: "Folder" });
  await folder.fill("rescued");
  await folder.press("Enter");
  await expect(folder).toHaveAttribute("aria-invalid", "true");
  await audit(ada);
  await folder.fill(`${saved.folder}/rescued`);
  await button(dialog(ada), "Copy everything").click();
  await expect(ada.getByText("Its scratch has been destroyed.", { exact: true })).toBeVisible();
  expect(await lab.sh(`cat ${saved.folder}/rescued/data`)).toBe("precious");

  await expect(admin.getByRole("article")).toHaveCount(1);
  await admin.getByRole("switch", { name: "Destroyed too" }).click();
  await expect(card(admin, `Job #${lost.id}`)).toContainText("Destroyed");
});
