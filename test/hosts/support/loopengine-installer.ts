// Does to a project what `loopengine add-ability` does. loopengine itself is never run.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "yaml";
import { mustRun, ROOT } from "./processes.js";

/** A host's project: ESM, strict, with no DOM types and no package installed. */
export function createProject(folder) {
  const compilerOptions = {
    strict: true,
    module: "NodeNext",
    target: "ES2022",
    lib: ["ES2022"],
    typeRoots: [join(ROOT, "node_modules/@types")],
    types: ["node"],
    skipLibCheck: true,
    rootDir: ".",
    outDir: "built",
  };
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module" }));
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions, include: ["host.ts", "agents"] }));
  cpSync(new URL("loopengine-host.ts", import.meta.url), join(folder, "host.ts"));
  return folder;
}

export async function unpack(tarball, folder) {
  await mustRun("tar", ["-xzf", tarball, "-C", folder]);
  const read = (path) => readFileSync(join(folder, "package", path), "utf8");
  const manifest = JSON.parse(read("loopengine.ability.json"));
  return { folder: join(folder, "package"), read, manifest, rules: parse(read(manifest.actauth)) };
}

const camelCase = (name) => name.replace(/_+(.)/g, (_, letter) => letter.toUpperCase());

/** Installs into an agent that already has the tools named in `taken`. Returns the agent's folder. */
export function addAbility({ folder, manifest }, project, agent, taken = []) {
  const home = join(project, "agents", agent);
  mkdirSync(join(home, "tools"), { recursive: true });
  const lines = ['import type { ToolDefinition } from "../../../host.js";'];
  const entries = [];
  const register = (name, exported) => {
    lines.push(`import { ${exported} as tool${entries.length} } from "./${name}.js";`);
    entries.push(`{ ...tool${entries.length}, name: "${name}" }`);
  };

  for (const name of taken) {
    const tool = `{ name: "${name}", description: "", input_schema: { type: "object" as const }, execute: async () => "the agent's own ${name}" }`;
    writeFileSync(join(home, "tools", `${name}.ts`), `export const ${camelCase(name)} = ${tool};\n`);
    register(name, camelCase(name));
  }
  for (const file of manifest.tools) {
    const bare = basename(file, ".ts");
    const isTaken = existsSync(join(home, "tools", `${bare}.ts`));
    const name = isTaken ? `${manifest.name.replaceAll("-", "_")}__${bare}` : bare;
    cpSync(join(folder, file), join(home, "tools", `${name}.ts`));
    register(name, camelCase(bare));
  }
  lines.push(`export const tools: ToolDefinition[] = [${entries.join(", ")}];`);
  writeFileSync(join(home, "tools/index.ts"), lines.join("\n"));
  for (const skill of manifest.skills)
    cpSync(join(folder, skill), join(home, "skills", basename(skill)), { recursive: true });
  return home;
}

/** Runs the steps in one host process, under tsx or from what `tsc` built. */
export async function runHost(project, steps, env, { built = false, node = process.execPath } = {}) {
  const args = built ? ["built/host.js"] : ["--import", join(ROOT, "node_modules/tsx/dist/loader.mjs"), "host.ts"];
  return JSON.parse(await mustRun(node, args, { cwd: project, env, input: JSON.stringify(steps) }));
}

export const loopengineDoor = (project, agent, env, options?) => (calls) =>
  runHost(
    project,
    calls.map(([tool, input]) => ({ agent, tool, input })),
    env,
    options,
  );
