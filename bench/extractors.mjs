// The extractors that are compared. Each is loaded only when asked for, so that a process holds no other's code.
const FALLBACK_URL = "https://example.com/";

export const OURS = "web-research-kit";

const LOADERS = {
  async [OURS]() {
    const { extractPage } = await import(process.env.BENCH_BUILD ?? "../dist/index.js");
    return async (bytes, url) => (await extractPage(bytes, { url })).content;
  },
  async Readability() {
    const [{ Readability }, { parseHTML }] = [await import("@mozilla/readability"), await import("linkedom")];
    const { default: TurndownService } = await import("turndown");
    const turndown = new TurndownService({ headingStyle: "atx", codeBlockStyle: "fenced" });
    return async (bytes) =>
      turndown.turndown(new Readability(parseHTML(bytes.toString()).document).parse()?.content ?? "");
  },
  async Defuddle() {
    const [{ Defuddle }, { parseHTML }] = [await import("defuddle/node"), await import("linkedom")];
    // `useAsync` would let it call other services.
    const options = { markdown: true, useAsync: false };
    return async (bytes, url) =>
      (await Defuddle(parseHTML(bytes.toString()).document, url ?? FALLBACK_URL, options)).content;
  },
};

/** A function from a page's bytes and address to Markdown, which prints nothing. A rival's failure gives "". */
export async function extractor(name) {
  const extract = await LOADERS[name]();
  if (name === OURS) return (bytes, url) => extract(bytes, url ?? undefined);
  return async (bytes, url) => {
    const { log, warn, error } = console;
    Object.assign(console, { log() {}, warn() {}, error() {} });
    try {
      return await extract(bytes, url ?? undefined).catch(() => "");
    } finally {
      Object.assign(console, { log, warn, error });
    }
  };
}
