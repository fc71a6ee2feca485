import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { mustRun, ROOT } from "./support/processes.js";
import { createWorld, SNIPPET, startServer, TOOL_NAMES } from "./support/world.js";

const skill = readFileSync(join(ROOT, "skills/web-search/SKILL.md"), "utf8");

test("the skill's front matter names its folder and says when to use it", () => {
  const { name, description } = parse(/^---\n(.*?)\n---\n/s.exec(skill)[1]);
  expect(name).toBe("web-search");
  expect(description).toContain("Use when");
  expect(description.length).toBeLessThanOrEqual(1024);
});

test("the skill is under 6,000 characters", () => {
  expect(skill.length).toBeLessThan(6000);
});

test("the skill has nothing that loopengine would substitute", () => {
  expect(skill).not.toMatch(/\$(\d|[a-z]|ARGUMENTS)/);
});

test("the skill names every tool", () => {
  expect(TOOL_NAMES.filter((name) => !skill.includes(`\`${name}\``))).toEqual([]);
});

test("the skill's curl command works as written", async () => {
  const world = await createWorld();
  const token = { WEB_ACCESS_KIT_TOKEN: "open-sesame" };
  const { base } = await startServer(world, token);
  const env = { PATH: process.env.PATH, WEB_ACCESS_KIT_URL: base, ...token };
  const reply = await mustRun("sh", ["-c", /```sh\n(.*?)```/s.exec(skill)[1]], { env });
  expect(JSON.parse(reply).content[0].text).toContain(SNIPPET);
});
