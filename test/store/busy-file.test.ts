import { expect, it, vi } from "vitest";
import { setUp, toolsOf } from "../research/helpers.js";
import { PAGE } from "./suite.js";

const busy = vi.hoisted(() => ({ refusals: 0 }));

// As Windows does while another process has the file open.
vi.mock("node:fs/promises", async (importOriginal) => {
  const real = await importOriginal();
  const refuse = () => Promise.reject(Object.assign(new Error("operation not permitted"), { code: "EPERM" }));
  return { ...real, rename: (from, to) => (busy.refusals-- > 0 ? refuse() : real.rename(from, to)) };
});

it("a file that is busy for a moment is still stored", async () => {
  const { fetch, web, url } = await setUp(PAGE);
  busy.refusals = 3;
  expect((await fetch({ max_chars: 40_000 })).notes).toEqual([]);
  expect((await toolsOf(web.kit(), url).fetch()).cached).toBe(true);
});
