// The browser's life, as Linux's /proc shows it.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect, it, onTestFinished, vi } from "vitest";
import { createWorld, PATIENTLY, post, startServer } from "../hosts/support/world.js";
import { articlePage } from "../support/pages.js";
import { rejection, send, tempFolder } from "../support/web.js";
import { app, FACT, setUp, WITH_BROWSER } from "./support.js";

/** A temporary folder of its own, by which a test's browser is told from any other. */
function watchBrowsers() {
  const folder = tempFolder();
  const read = (path) => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      return "";
    }
  };
  const all = () =>
    readdirSync("/proc")
      .map((pid) => ({ pid: Number(pid), command: read(`/proc/${pid}/cmdline`) }))
      .filter(({ pid, command }) => pid && command.includes(folder));
  return {
    folder,
    all,
    mains: () => all().filter(({ command }) => command.includes("--headless") && !command.includes("--type=")),
    renderers: () =>
      all().filter(({ command }) => command.includes("--type=renderer") && !command.includes("top-chrome")),
    expectGone: () => vi.waitFor(() => expect(all()).toEqual([]), PATIENTLY),
  };
}

async function setUpWatched(routes, settings = {}) {
  const browsers = watchBrowsers();
  const made = await setUp(routes, settings);
  vi.stubEnv("TMPDIR", browsers.folder);
  onTestFinished(() => vi.unstubAllEnvs());
  return { ...made, browsers };
}

it("is one process, started on first use, with no key of ours, and gone after close", async () => {
  vi.stubEnv("OTHER_API_KEY", "host-secret");
  const { kit, fetch, browsers } = await setUpWatched({ "/plain": send(articlePage()), "/": app("show()") });
  await fetch("/plain");
  expect(browsers.all()).toEqual([]);
  await Promise.all([1, 2, 3].map((number) => fetch(`/?${number}`)));
  expect(browsers.mains()).toHaveLength(1);
  const [{ pid, command }] = browsers.mains();
  expect(command.includes("--no-sandbox")).toBe(process.getuid() === 0);
  expect(readFileSync(`/proc/${pid}/environ`, "utf8")).not.toContain("host-secret");
  await kit.close();
  expect([browsers.mains(), readdirSync(browsers.folder)]).toEqual([[], []]);
  await browsers.expectGone();
});

it("ends when it has been idle, and starts again", async () => {
  const { fetch, browsers } = await setUpWatched(app("show()"));
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  await fetch();
  const [endOfIdleTime] = timers.mock.calls.findLast(([, ms]) => ms === 30_000);
  endOfIdleTime();
  await browsers.expectGone();
  expect((await fetch("/?again")).body).toContain(FACT);
});

it("gives a site two tabs, so that its hanging pages hold up no other", async () => {
  const { web, kit, fetch, paths } = await setUpWatched({ "/": app('await get("/never")'), "/never": () => {} });
  const other = await web.site(app("show()"));
  const stop = new AbortController();
  const hanging = [1, 2, 3, 4, 5].map((number) => rejection(fetch(`/?${number}`, {}, { signal: stop.signal })));
  const opened = () => paths().filter((path) => path === "/never").length;
  await vi.waitFor(() => expect(opened()).toBe(2), PATIENTLY);
  expect((await kit.call("web_fetch", { url: other.url })).details.body).toContain(FACT);
  expect(opened()).toBe(2);
  stop.abort();
  expect((await Promise.all(hanging)).map(({ code }) => code)).toEqual(Array(5).fill("aborted"));
});

it("loses one call to a script that spins, and ends that script", async () => {
  const { fetch, browsers } = await setUpWatched({ "/": app("show()"), "/spin": app("for (;;);") });
  await fetch();
  const [spin, beside] = await Promise.all([rejection(fetch("/spin", {}, { timeoutMs: 5000 })), fetch("/?beside")]);
  expect([spin.code, beside.body]).toEqual(["timeout", expect.stringContaining(FACT)]);
  await vi.waitFor(() => expect(browsers.renderers()).toEqual([]), PATIENTLY);
});

it.each(["renderers", "mains"])("loses one call when one of its %s dies", async (kind) => {
  const { fetch, paths, browsers } = await setUpWatched({
    "/": app("show()"),
    "/wait": app('await get("/never")'),
    "/never": () => {},
  });
  const waiting = rejection(fetch("/wait"));
  await vi.waitFor(() => expect(paths()).toContain("/never"), PATIENTLY);
  for (const { pid } of browsers[kind]()) process.kill(pid, "SIGKILL");
  expect((await waiting).message).toContain("crashed");
  expect((await fetch()).body).toContain(FACT);
});

it("ends with a command, and with a host that is killed, whose profile the next one removes", async () => {
  const browsers = watchBrowsers();
  const world = await createWorld({ "/app": app("show()") });
  const settings = { ...WITH_BROWSER, TMPDIR: browsers.folder };
  const url = `${world.site.url}/app`;
  const { base, child } = await startServer(world, settings);
  expect((await post(base, "web_fetch", { url })).details.backend).toBe("browser");
  expect(browsers.mains()).toHaveLength(1);
  child.kill("SIGKILL");
  await once(child, "exit");
  await browsers.expectGone();

  expect(await world.cli(["fetch", `${url}?again`], settings)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(FACT),
  });
  await browsers.expectGone();
  expect(readdirSync(browsers.folder).filter((name) => name.startsWith("wrk-browser"))).toEqual([]);
});

it("is started by doctor --live", async () => {
  const { stdout } = await (await createWorld()).cli(["doctor", "--live"], WITH_BROWSER);
  expect(stdout).toMatch(/^Live browser: ok\. \w+\/\d+/m);
  expect(stdout.includes("no sandbox")).toBe(process.getuid() === 0);
});
