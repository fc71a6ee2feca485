// Writes the committed files that derive from ability.yaml. With --check, fails if one has drifted.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parse } from "yaml";

const root = new URL("../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const ability = parse(read("ability.yaml"));
const { version } = JSON.parse(read("package.json"));
const settings = Object.assign({}, ...Object.values(ability.settings));

function settingsModule() {
  const lines = Object.entries(settings).map(
    ([name, { description: _, ...rest }]) => `  ${name}: ${JSON.stringify(rest)},`,
  );
  return `// Generated from ability.yaml and package.json by \`npm run generate\`. Do not edit.
export const VERSION = ${JSON.stringify(version)};

export const SETTINGS = {
${lines.join("\n")}
} as const;
`;
}

const outputs = {
  "src/core/settings.generated.ts": settingsModule(),
};

for (const [path, text] of Object.entries(outputs)) {
  if (!process.argv.includes("--check")) writeFileSync(new URL(path, root), text);
  else if (!existsSync(new URL(path, root)) || read(path).replaceAll("\r\n", "\n") !== text) {
    console.error(`${path} does not match ability.yaml. Run: npm run generate`);
    process.exitCode = 1;
  }
}
