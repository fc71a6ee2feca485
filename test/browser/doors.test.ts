// The two builds that do not run from dist's modules.
import { expect, it } from "vitest";
import { addAbility, createProject, loopengineDoor, unpack } from "../hosts/support/loopengine-installer.js";
import { pack, ROOT } from "../hosts/support/processes.js";
import { createWorld } from "../hosts/support/world.js";
import { createPi, piDoor, VERSIONS } from "../pi/pi.js";
import { setup as installPi } from "../pi/setup.js";
import { tempFolder } from "../support/web.js";
import { app, FACT, sendAs, TEXT, WITH_BROWSER } from "./support.js";

async function expectRendering(doorFor) {
  const world = await createWorld({ "/app": app('show(await get("/text"))'), "/text": sendAs("text/plain", TEXT) });
  Object.assign(world.env, WITH_BROWSER);
  const [outcome] = await (await doorFor(world))([["web_fetch", { url: `${world.site.url}/app` }]]);
  expect(outcome).toMatchObject({ failed: false, text: expect.stringContaining(FACT) });
}

it.each(VERSIONS)("a page is rendered through $name", { timeout: 300_000 }, async (version) => {
  installPi();
  await expectRendering(async (world) => {
    const pi = await createPi(version, world);
    await pi.manage("install", ROOT);
    return piDoor(pi);
  });
});

it("a page is rendered from loopengine's files", async () => {
  const project = tempFolder();
  const ability = await unpack(await pack(ROOT, project, "--ignore-scripts"), project);
  createProject(project);
  addAbility(ability, project, "ann");
  await expectRendering((world) => loopengineDoor(project, "ann", world.env));
});
