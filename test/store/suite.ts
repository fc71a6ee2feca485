// What every store must do, whatever keeps its data.
import { describe, expect, it, onTestFinished } from "vitest";
import { FINDINGS, MOST_SESSION_LINES } from "../../src/store/backend.js";
import { guide, markdown, setUp, toolsOf } from "../research/helpers.js";
import { rejection } from "../support/web.js";

export const FACT = "The ferry to Brodick leaves from pontoon seven every Tuesday.";
export const PAGE = guide(30, { 25: `${FACT} 梨 🍐` });

/**
 * `newStore()` gives the AGENT_WEB_STORE setting of an empty store, and may be async. `openBackend(setting, capBytes)`
 * gives a Backend on that store. Both are called inside a test.
 */
export function storeSuite(newStore, openBackend) {
  /** Two backends on one store. */
  async function backends(capBytes = 50_000_000) {
    const setting = await newStore();
    const pair = [await openBackend(setting, capBytes), await openBackend(setting, capBytes)];
    onTestFinished(async () => void (await Promise.all(pair.map((backend) => backend.close()))));
    return pair;
  }

  /** Two kits on one store, and a site. */
  async function kits(routes = PAGE, more = {}) {
    const settings = { AGENT_WEB_STORE: await newStore(), ...more };
    const one = await setUp(routes, settings);
    return { one, other: toolsOf(one.web.kit(settings), one.url), site: one.site };
  }

  const pause = () => new Promise((resolve) => setTimeout(resolve, 15));

  describe("the backend", () => {
    it("has nothing at first", async () => {
      const [backend] = await backends();
      expect(await backend.read("a", "documents", "k")).toBeUndefined();
      expect(await backend.documentKeys("a")).toEqual([]);
      expect([await backend.lines("a", FINDINGS), await backend.lines("a", "s")]).toEqual([[], []]);
    });

    it("clears one scope's shelves or every scope's, and no log", async () => {
      const [backend, other] = await backends();
      for (const scope of ["a", "b", "c"]) {
        for (const shelf of ["documents", "index"]) await backend.write(scope, shelf, "k", "value");
        await backend.append(scope, FINDINGS, "kept");
      }
      expect([await other.clear("a"), await backend.read("b", "index", "k")]).toEqual([1, "value"]);
      expect([await other.clear(), await backend.read("b", "index", "k")]).toEqual([2, undefined]);
      expect([await backend.documentKeys("c"), await backend.lines("c", FINDINGS)]).toEqual([[], ["kept"]]);
    });

    it.each(["", "two\nlines\r\n", "梨 🍐 \0"])("gives back the latest value, %j", async (value) => {
      const [writer, reader] = await backends();
      await writer.write("a", "index", "k", "earlier");
      await writer.write("a", "index", "k", value);
      expect(await reader.read("a", "index", "k")).toBe(value);
    });

    it("keeps scopes, shelves and logs apart", async () => {
      const [backend] = await backends();
      await backend.write("a", "index", "k", "value");
      await backend.append("a", "one", "line");
      expect(await backend.read("b", "index", "k")).toBeUndefined();
      expect(await backend.read("a", "documents", "k")).toBeUndefined();
      expect(await backend.documentKeys("a")).toEqual([]);
      for (const [scope, log] of [
        ["b", "one"],
        ["a", "two"],
        ["a", FINDINGS],
      ])
        expect(await backend.lines(scope, log)).toEqual([]);
    });

    it("lists documents once each, the last written first", async () => {
      const [writer, reader] = await backends();
      for (const key of ["x", "y", "z", "x"]) await writer.write("a", "documents", key, "value").then(pause);
      expect(await reader.documentKeys("a")).toEqual(["x", "z", "y"]);
    });

    it("shows all of a value or none of it", async () => {
      const [writer, reader] = await backends();
      const values = [..."abcdef"].map((letter) => letter.repeat(700_000));
      await writer.write("a", "documents", "k", values[0]);
      let isWriting = true;
      const writes = Promise.all(values.map((value) => writer.write("a", "documents", "k", value))).finally(() => {
        isWriting = false;
      });
      while (isWriting) expect(values.includes(await reader.read("a", "documents", "k"))).toBe(true);
      await writes;
    });

    it("keeps every line of two writers, each in its order", async () => {
      const pair = await backends();
      const linesBy = (name) => Array.from({ length: 40 }, (_, n) => `${name} ${n} 梨`);
      await Promise.all(
        pair.map(async (backend, name) => {
          for (const line of linesBy(name)) await backend.append("a", FINDINGS, line);
        }),
      );
      const lines = await pair[0].lines("a", FINDINGS);
      for (const name of [0, 1]) expect(lines.filter((line) => line.startsWith(`${name} `))).toEqual(linesBy(name));
    });

    it("gives the whole of a session whose lines are long", async () => {
      const [backend] = await backends();
      const lines = Array.from({ length: 60 }, (_, line) => `${line} ${"x".repeat(50_000)}`);
      for (const line of lines) await backend.append("a", "s", line);
      expect((await backend.lines("a", "s")).map((line) => line.slice(0, 3))).toEqual(
        lines.map((line) => line.slice(0, 3)),
      );
    });

    it("gives only the end of a very long session", async () => {
      const [backend] = await backends();
      await backend.append("a", "s", "first");
      for (let done = 0; done < MOST_SESSION_LINES; done += 100)
        await Promise.all(Array.from({ length: 100 }, () => backend.append("a", "s", "next")));
      expect(await backend.lines("a", "s")).toEqual(Array(MOST_SESSION_LINES).fill("next"));
    });
  });

  describe("two kits on one store", () => {
    it("share artifacts and the cache", async () => {
      const { one, other, site } = await kits();
      const { artifact } = await one.fetch();
      expect((await other.read(artifact, { max_chars: 40_000 })).body).toBe(PAGE);
      expect(await other.fetch()).toMatchObject({ artifact, cached: true });
      expect((await other.record(FACT)).verified).toBe(true);
      expect(site.requests).toHaveLength(1);
    });

    it("share a session's ledger, which outlasts the kit that wrote it", async () => {
      const { one, other } = await kits();
      await one.record(FACT, {}, { session: "s" });
      await one.kit.close();
      expect(await other.state("status", {}, { session: "s" })).toMatchObject({
        read: [{ url: one.url }],
        findings: 1,
      });
      expect(await other.state("recall", { query: "Brodick" })).toMatchObject({
        findings: [{ quote: FACT, verified: true }],
        pages: [{ url: one.url }],
      });
    });

    it("lose no finding when both record at once", async () => {
      const { one, other } = await kits();
      const claims = Array.from({ length: 30 }, (_, n) => `Claim ${n}`);
      await Promise.all(claims.map((claim, n) => (n % 2 ? one : other).record(FACT, { claim })));
      expect((await one.state("report")).findings.map(({ claim }) => claim).sort()).toEqual(claims.sort());
    });

    it.each(["b", "A", "../a", "a:*"])("show scope %j nothing of scope a", async (scope) => {
      const { one, other } = await kits();
      const { artifact } = await one.fetch({}, { scope: "a" });
      await one.record(FACT, {}, { scope: "a" });
      for (const { read, state } of [one, other]) {
        expect((await rejection(read(artifact, {}, { scope }))).code).toBe("not_found");
        expect(await state("recall", { query: "Brodick" }, { scope })).toMatchObject({ findings: [], pages: [] });
        expect(await state("status", {}, { scope })).toMatchObject({ read: [], findings: 0 });
      }
      expect((await other.fetch({}, { scope })).cached).toBe(false);
    });

    it("share a site's memory", async () => {
      const { one, other, site } = await kits({ "/page": markdown(guide(3)), "/unlinked": markdown(PAGE) });
      await one.fetch({ url: `${site.url}/unlinked` });
      for (const kit of [other, one])
        expect((await kit.fetch({ query: "ferry to Brodick", pages: 2 })).body).toContain(FACT);
    });

    it("do not share a no-store page", async () => {
      const { one, other } = await kits(markdown(PAGE, { "cache-control": "no-store" }));
      expect((await rejection(other.read((await one.fetch()).artifact))).code).toBe("not_found");
    });
  });
}
