// The console's routes, as each area's routes.ts declares them.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { matchPath } from "react-router";

const source = new URL("../src/", import.meta.url);

function declaredIn(file) {
  let parent;
  const declarations = readFileSync(file, "utf8").matchAll(/(?:page\(|path:)\s*"([^"]+)"/g);
  return [...declarations].map(([, path]) =>
    path.startsWith("/") ? (parent = path) : `${parent}/${path}`,
  );
}

/** Those with no parameter come first, as they do when the router chooses. */
export const routes = readdirSync(source)
  .map((area) => new URL(`${area}/routes.ts`, source))
  .filter(existsSync)
  .flatMap(declaredIn)
  .filter((route) => !route.endsWith("/open")) // these lead out of the console
  .sort((a, b) => a.split(":").length - b.split(":").length);

/** Names the view that a path shows. Two workloads are one view, and two tabs of one are two. */
export function viewOf(path) {
  const match = routes.map((route) => matchPath(route, path)).find(Boolean);
  return match?.pattern.path.replace(/\/:(\w+)\?/g, (_, name) =>
    match.params[name] ? `/${match.params[name]}` : "",
  );
}
