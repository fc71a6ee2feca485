import { createServer, Socket } from "node:net";
import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, it, vi } from "vitest";
import { sizeLimit } from "../../src/extract/formats/list.js";
import { paragraph, pdfOf } from "../support/pages.js";
import { redirectTo, rejection } from "../support/web.js";
import { failureFrom, fetchFrom, listen, NO_DEADLINE, sendAs, sendText, watchedWeb } from "./helpers.js";

const MEGABYTE = 1024 * 1024;
const TEXT = Array.from({ length: 15 }, (_, index) => paragraph(index)).join("\n\n");
const BROKE_OFF = expect.stringContaining("broke off");
const head = (...lines) => ["HTTP/1.1 200 OK", ...lines, "", ""].join("\r\n");
const encoded = (encoding, bytes) => sendText(bytes, { headers: { "content-encoding": encoding } });
const brotli = (data) => brotliCompressSync(data, { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } });

function writeForEver(socket, chunk) {
  // A write after a failed one fails at once, before the socket is destroyed, and that loop would never end.
  const more = (error = undefined) => void (error || socket.write(chunk, more));
  more();
}

describe("compression", () => {
  it.each([
    ["gzip", "gzip", gzipSync(TEXT)],
    ["Brotli", "br", brotli(TEXT)],
    ["deflate", "deflate", deflateSync(TEXT)],
    ["deflate without its header", "deflate", deflateRawSync(TEXT)],
    ["two layers", "deflate, GZIP", gzipSync(deflateSync(TEXT))],
    ["gzip with padding after it", "gzip", Buffer.concat([gzipSync(TEXT), Buffer.alloc(8)])],
    ["plain bytes labelled gzip", "gzip", TEXT],
    ["a charset given as an encoding", "utf-8", TEXT],
  ])("reads %s", async (_, encoding, bytes) => {
    expect(await fetchFrom(encoded(encoding, bytes))).toMatchObject({ body: TEXT, notes: [] });
  });

  it.each([
    ["gzip", gzipSync(TEXT)],
    ["deflate", deflateSync(TEXT)],
    ["br", brotli(TEXT)],
  ])("keeps the start of a %s stream that is cut short, with a note", async (encoding, bytes) => {
    const { body, notes } = await fetchFrom(encoded(encoding, bytes.subarray(0, -40)));
    expect(body.length).toBeGreaterThan(500);
    expect(TEXT.slice(0, body.length)).toBe(body);
    expect(notes).toEqual([BROKE_OFF]);
  });

  it.each([
    ["gzip", Buffer.from("\x1f\x8bnot really", "latin1")],
    ["zstd", Buffer.from("28b52ffd", "hex")],
    ["gzip, gzip, gzip, gzip", gzipSync(gzipSync(gzipSync(gzipSync(TEXT))))],
  ])("refuses %s that it cannot undo", async (encoding, bytes) => {
    expect((await failureFrom(encoded(encoding, bytes))).code).toBe("unsupported_content");
  });

  const bomb = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(MEGABYTE, "a"))));
  it.each([
    ["gzip", bomb],
    ["gzip, gzip", gzipSync(bomb)],
    ["br", brotli(Buffer.alloc(21 * MEGABYTE, "a"))],
  ])("stops a %s bomb at the limit", async (encoding, bytes) => {
    const web = await watchedWeb();
    expect((await web.failure((await web.site(encoded(encoding, bytes))).url)).code).toBe("too_large");
  });
});

describe("a reply that breaks off", () => {
  const PLAIN = "content-type: text/plain";
  it.each([
    ["is reset", head(PLAIN, "content-length: 9999") + paragraph(0), "resetAndDestroy"],
    ["ends before its length", head(PLAIN, "content-length: 9999") + paragraph(0), "end"],
    ["closes before its length", head(PLAIN, "connection: close", "content-length: 9999") + paragraph(0), "end"],
    ["ends inside a chunk", `${head(PLAIN, "transfer-encoding: chunked")}fff\r\n${paragraph(0)}`, "end"],
  ])("gives what came, with a note, when it %s", async (_, reply, finish) => {
    const web = await watchedWeb();
    const site = await web.rawSite((socket) => {
      // Only once the bytes have been read, since a reset discards those that are waiting.
      web.sockets[0].once("readable", () => setImmediate(() => socket[finish]()));
      socket.write(reply);
    });
    expect(await web.fetch(site.url)).toMatchObject({ body: paragraph(0), notes: [BROKE_OFF] });
    await web.expectNoOpenSocket();
  });

  it.each([
    ["nothing", ""],
    ["half its headers", "HTTP/1.1 200 OK\r\ncontent-ty"],
    ["something that is not HTTP", "220 mail ready\r\n"],
    ["headers alone", head("content-length: 99")],
    ["a chunk with no size", `${head("transfer-encoding: chunked")}pears\r\n`],
    ["half a PDF", head("content-length: 9999") + pdfOf([[]]).subarray(0, 200)],
    ["only a page's head", `${head("content-length: 9999")}<html><head><script src="a.js"></script>`],
  ])("gives connect when it sent %s", async (_, reply) => {
    const web = await watchedWeb();
    const site = await web.rawSite((socket) => socket.end(reply));
    expect((await web.failure(site.url)).code).toBe("connect");
    await web.expectNoOpenSocket();
  });
});

describe("a reply with no end", () => {
  it.each([
    ["headers", "HTTP/1.1 200 OK\r\n", `x-more: ${"a".repeat(1000)}\r\n`],
    ["one header", "HTTP/1.1 200 OK\r\nx-long: ", "a".repeat(1000)],
    ["a body", head("content-type: text/html"), Buffer.alloc(MEGABYTE, "a")],
  ])("of %s is too large", async (_, start, chunk) => {
    const web = await watchedWeb();
    const site = await web.rawSite((socket) => socket.write(start, () => writeForEver(socket, chunk)));
    expect((await web.failure(site.url)).code).toBe("too_large");
    await web.expectNoOpenSocket();
  });

  it.each([
    ["text/html", 21],
    ["application/pdf", 51],
  ])("is refused unread when it declares %s of %i MB", async (type, size) => {
    const web = await watchedWeb();
    const reply = head(`content-type: ${type}`, `content-length: ${size * MEGABYTE}`);
    expect((await web.failure((await web.rawSite((socket) => socket.write(reply))).url)).code).toBe("too_large");
    await web.expectNoOpenSocket();
  });

  it("is not waited for when it is a redirect's body", async () => {
    const web = await watchedWeb();
    const target = await web.site(sendText("Pears", { headers: { connection: "close" } }));
    const site = await web.site((_, response) => response.writeHead(302, { location: target.url }).write("Moved"));
    expect((await web.fetch(site.url)).body).toBe("Pears");
    await web.expectNoOpenSocket();
  });

  it("of redirects stops after ten, all on one connection", async () => {
    const web = await watchedWeb();
    const site = await web.site({ "/": redirectTo("/back"), "/back": redirectTo("/") });
    expect((await web.failure(site.url)).code).toBe("too_many_redirects");
    expect(site.requests).toHaveLength(11);
    expect(web.dialled).toHaveLength(1);
  });
});

describe("a large reply", () => {
  it("may have 100 KB of headers", async () => {
    expect((await fetchFrom(sendText("Pears", { headers: { "x-long": "a".repeat(100_000) } }))).body).toBe("Pears");
  });

  it("may pass 20 MB only if its bytes are a PDF", async () => {
    const web = await watchedWeb();
    const padded = (start) =>
      sendAs("application/pdf", Buffer.concat([Buffer.from(start), Buffer.alloc(21 * MEGABYTE)]));
    const site = await web.site({ "/real": padded("%PDF-1.4\n"), "/false": padded("pears") });
    const get = (path) => web.client().send({ url: new URL(path, site.url), sizeLimit }, NO_DEADLINE);
    expect((await get("/real")).bytes.length).toBe(21 * MEGABYTE + 9);
    expect((await rejection(get("/false"))).code).toBe("too_large");
  });
});

// Each sets up a fetch that never gets past one step, and calls `stalled` once it is there.
const STALLS = {
  async "the name"(web, stalled) {
    web.network.resolve = () => new Promise(() => stalled());
    return { url: "http://slow.test" };
  },
  async "the connection"(web, stalled) {
    web.addresses.set("slow.test", ["151.101.0.1"]);
    web.network.dial = () => {
      stalled();
      web.sockets.push(Object.assign(new Socket(), { connecting: true }));
      return web.sockets.at(-1);
    };
    return { url: "http://slow.test" };
  },
  async "the TLS handshake"(web, stalled) {
    return { url: `https://${(await web.rawSite(stalled)).name}` };
  },
  async "the proxy's tunnel"(_web, stalled) {
    const port = await listen(createServer((socket) => socket.on("data", stalled)));
    return { url: "https://far.test", settings: { HTTPS_PROXY: `127.0.0.1:${port}` } };
  },
  "the headers": (web, stalled) => web.rawSite(stalled),
  "a body that drips": (web, stalled) =>
    web.site((_request, response) => {
      const timer = setInterval(() => response.write("pear ", stalled), 20);
      response.on("close", () => clearInterval(timer));
    }),
};

describe.each(Object.keys(STALLS))("waiting for %s", (step) => {
  it.each(["AGENT_WEB_FETCH_TIMEOUT_MS", "AGENT_WEB_FETCH_TOTAL_WALL_MS"])("ends at %s", async (setting) => {
    const web = await watchedWeb();
    const { url, settings } = await STALLS[step](web, () => {});
    const error = await web.failure(url, { ...settings, [setting]: "120" });
    expect(error).toMatchObject({ code: "timeout", message: expect.stringContaining(setting) });
    await web.expectNoOpenSocket();
  });

  it("ends on an abort", async () => {
    const web = await watchedWeb();
    const controller = new AbortController();
    const { url, settings } = await STALLS[step](web, () => setImmediate(() => controller.abort()));
    const error = await rejection(web.kit(settings).call("web_fetch", { url }, { signal: controller.signal }));
    expect(error.code).toBe("aborted");
    await web.expectNoOpenSocket();
  });
});

describe("an abort", () => {
  it("before the call dials nothing", async () => {
    const web = await watchedWeb();
    const { url } = await web.site(sendText("Pears"));
    expect((await rejection(web.kit().call("web_fetch", { url }, { signal: AbortSignal.abort() }))).code).toBe(
      "aborted",
    );
    expect(web.dialled).toEqual([]);
  });

  it.each(["before", "after"])("spares a call to the same site that began %s it", async (when) => {
    const web = await watchedWeb();
    const site = await web.site(sendText("Pears"));
    const lookups = [];
    web.network.resolve = () => new Promise((resolve) => lookups.push(resolve));
    const [kit, controller] = [web.kit(), new AbortController()];
    const first = rejection(kit.call("web_fetch", { url: `${site.url}/1` }, { signal: controller.signal }));
    await vi.waitFor(() => expect(lookups).toHaveLength(1));
    if (when === "after") controller.abort();
    const second = kit.call("web_fetch", { url: `${site.url}/2` });
    await vi.waitFor(() => expect(lookups).toHaveLength(2));
    controller.abort();
    expect((await first).code).toBe("aborted");
    for (const answer of lookups) answer([site.address]);
    expect((await second).details.body).toBe("Pears");
  });
});
