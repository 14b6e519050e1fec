// Fails unless the console uses every operation of the API, or has a reason here not to.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const forSlurm = "for Slurm's hooks";
const reasons = {
  getHealth: "for a load balancer",
  getMetrics: "for Prometheus",
  getOpenApi: "read when the console is built",
  getGrant: "the list has all of it",
  getQueue: "the list has all of it",
  listCards: "the occupancy has all of it",
  listWorkloadSummaries: "for `tenure list`: the console shows a page at a time",
  attachToWorkload: "for `tenure run`: the console's terminal is a command of its own",
  connectToWorkload: "for `tenure forward`",
  sshIntoWorkload: "for `tenure ssh`",
  signInWithOidc: "for the command line: a browser is redirected through /auth/oidc",
  uploadFile: "sent unseen by this check, in an XMLHttpRequest that reports its progress",
  checkSlurmScript: forSlurm,
  listSlurmPools: forSlurm,
  listSlurmJobs: forSlurm,
  getSlurmJob: forSlurm,
  setUpSlurmJob: forSlurm,
  setSlurmJobGoal: forSlurm,
  retrySlurmStageOut: forSlurm,
};

const inConsole = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { paths } = JSON.parse(readFileSync(inConsole("../docs/openapi.json"), "utf8"));
const { config } = ts.readConfigFile(inConsole("tsconfig.json"), ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, inConsole(""));
const program = ts.createProgram(fileNames, options);
const checker = program.getTypeChecker();

/** Both "/pools/{pool}" and `/pools/${name}?x=1` become "/pools/*". */
const shapeOf = (path) => path.replace(/\$?\{[^}]*\}/g, "*").replace(/\?.*/, "");

/** The strings that an argument can be, by its type, or else as it is written. */
function valuesOf(node) {
  const type = checker.getTypeAtLocation(node);
  const members = type.isUnion() ? type.types : [type];
  return members.map((member) => member.value ?? node.getText().slice(1, -1));
}

const used = new Set();
function note(methods, routes) {
  for (const method of methods) {
    for (const route of routes) used.add(`${method.toLowerCase()} ${shapeOf(route)}`);
  }
}

function visit(node) {
  const callee = ts.isCallExpression(node) && node.expression.getText().split(".").at(-1);
  const [first, second] = node.arguments ?? [];
  if ((callee === "call" || callee === "open") && second) {
    note(valuesOf(first), valuesOf(second));
  } else if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) {
    // Anywhere else a route is read: by a hook, a link, an event source or a socket.
    note(["get"], /\/api\/v1\/.*(?=.)/s.exec(node.getText()) ?? []);
  } else if (!ts.isTypeNode(node)) {
    ts.forEachChild(node, visit);
  }
}
fileNames
  .filter((name) => !name.endsWith(".d.ts"))
  .forEach((name) => visit(program.getSourceFile(name)));

const faults = [];
const needless = new Set(Object.keys(reasons));
for (const [path, operations] of Object.entries(paths)) {
  for (const [method, { operationId }] of Object.entries(operations)) {
    if (!used.has(`${method} ${shapeOf(path)}`) && !needless.delete(operationId)) {
      faults.push(`no page uses ${operationId} (${method.toUpperCase()} ${path})`);
    }
  }
}
for (const operationId of needless) faults.push(`${operationId} no longer needs a reason`);

for (const fault of faults) console.error(`console/tools/check-api-use.js: ${fault}`);
process.exitCode = faults.length > 0 ? 1 : 0;
