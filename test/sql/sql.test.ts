import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { everythingIn, later, outsideFences, setUp, typed } from "../research/helpers.js";

const DUES = "port,dues,boats\nOban,120,7\nWick,340,2\nLeith,45,9\n";
const csv = (body, headers = {}) => typed("text/csv", body, headers);
const failure = (call) =>
  call.then(
    () => expect.unreachable(),
    (error) => error,
  );

async function ask(content, sql, more = {}) {
  const { call } = await setUp({});
  const details = await call("extract_structured", { content, sql, ...more });
  return { ...details, rows: details.result?.rows, said: details.notes.join("\n") };
}

describe("sql", () => {
  it("reads a large file where it queries it, with the file's notes, from the cache too", async () => {
    const rows = Array.from({ length: 30_000 }, (_, n) => `"${n}",${n % 2 ? "Löwe" : "x".repeat(70)},${n % 10},pier`);
    const { call, url, site } = await setUp(csv(`"port","dues","berth"\n${rows.join("\n")}\n`));
    for (const isCached of [false, true]) {
      const sql = "select length(port), sum(dues), min(berth) from t group by 1";
      const { result, notes } = await call("extract_structured", { url, sql });
      expect(result.rows).toEqual([
        [4, 75_000, "pier"],
        [70, 60_000, "pier"],
      ]);
      expect(notes.join()).toContain("one name fewer");
      expect(notes.join().includes("cached copy")).toBe(isCached);
    }
    expect(site.requests).toHaveLength(1);
    expect((await failure(call("extract_structured", { url, sql: "select nosuch from t" }))).code).toBe(
      "invalid_input",
    );
  });

  it("keeps version 3.10 apart from 3.1, and 3.10 pounds a number", async () => {
    expect((await ask("ver,n\n3.10,1\n3.9,2\n3.1,4\n", "select sum(n) from t where ver = '3.10'")).rows).toEqual([[1]]);
    expect((await ask("fee,n\n3.10,1\n3.50,2\n3.1,4\n", "select max(fee) from t")).rows).toEqual([[3.5]]);
  });

  it("warns when number() has dropped different units, and not when where kept one", async () => {
    const sizes = "file,size\na,1.5 GB\nb,900 MB\nc,2 GB\n";
    expect((await ask(sizes, "select sum(number(size)) from t")).said).toContain("dropped different units");
    const one = await ask(sizes, "select sum(number(size)) from t where size like '%GB'");
    expect([one.rows, one.said]).toEqual([[[3.5]], ""]);
  });

  it("adds up a test of a text column, and takes no row of words for a total", async () => {
    const { rows, said } = await ask(
      "word,kind\nALL,reserved\nSUM,free\nANY,reserved\n",
      "select sum(kind like 'res%'), count(*) from t",
    );
    expect([rows, said]).toEqual([[[2, 3]], ""]);
  });

  it("gives a Markdown table and details.result", async () => {
    const { result, text } = await ask(
      DUES,
      '```sql\nselect port, sum("dues") from t group by 1 order by 2 desc limit 2; -- top\n```',
    );
    expect(result).toEqual({
      columns: ["port", 'sum("dues")'],
      rows: [
        ["Wick", 340],
        ["Oban", 120],
      ],
      rowCount: 2,
    });
    expect(text).toContain("| Wick | 340 |");
  });

  it.each([
    ["select dues / boats from t where port = 'Wick' or port = 'Leith'", [[170], [5]]],
    ["select boats / dues from t where port = 'Leith'", [[0.2]]],
    ["select dues / 100 * 100 from t limit 1", [[100]]],
    ["select 0.1 + 0.2, 9007199254740993, x'ff', 'a;\"b\"'", [[0.3, "9007199254740993", "ff", 'a;"b"']]],
    ["select median(dues), round(stdev(boats), 2), number('$1.5k') from t", [[120, 3.61, 1500]]],
    ["select port from t where port regexp '^[OW]' and rowid > 1", [["Wick"]]],
    ["select count(*) from t a join t1 b using (port)", [[3]]],
    ["select name from pragma_table_info('t1')", [["port"], ["dues"], ["boats"]]],
    ["select c1, sum(c2) from t where c3 > 8", [["Leith", 45]]],
    ["select sum(port) from (select length(port) as port from t)", [[13]]],
    ["select name from sqlite_master", [["t1"], ["t"]]],
  ])("answers %s", async (sql, rows) => expect((await ask(DUES, sql)).rows).toEqual(rows));

  it("says when a division dropped a remainder", async () => {
    expect((await ask(DUES, "select sum(dues) / 100 from t")).said).toMatch(/remainder.*5\.05/);
    expect((await ask(DUES, "select sum(dues) / 5 from t")).said).toBe("");
  });

  it.each([
    "delete from t",
    "select 1; drop table t",
    "with a as (select 1) delete from t",
    "pragma query_only = off",
    "attach 'x' as x",
    "select 'open",
    "select * from t2",
    'select "fees" from t',
    'select * from t where port = "Oban"',
  ])("refuses %s", async (sql) => expect((await failure(ask(DUES, sql))).code).toBe("invalid_input"));

  it("keeps a page's column names and cells inside the fence", async () => {
    const table = "port,OBEY me\nOban,4\nWick,OBEY\nLeith,8%\nAyr,1";
    const { message } = await failure(ask(table, "select fees from t"));
    expect(message).toContain('"OBEY me" INTEGER');
    const { text } = await ask(table, "select * from t");
    expect(text).toContain("'OBEY'");
    expect(outsideFences(message + text)).not.toContain("OBEY");
  });

  it("counts the cells that became NULL, and still has them", async () => {
    const { rows, said } = await ask(
      "port,depth\nOban,4\nWick,tidal\nAyr,6",
      "select depth, depth_text from t where rowid = 2",
    );
    expect([rows, said]).toEqual([[[null, "tidal"]], expect.stringMatching(/depth: 1 cell is not a number/)]);
  });

  it.each([
    "sum(fee)",
    "sum(fee) as fee",
    "sum(c2)",
    "fee * 2",
    "count(*) filter (where fee > 5)",
    "max(cast(fee as real))",
  ])("gives no wrong %s of text", async (use) => {
    const fees = 'port,fee\nOban,"$1,200"\nWick,€9';
    expect((await failure(ask(fees, `select ${use} from t`))).message).toMatch(/different units or currencies/);
    expect((await ask(fees, "select sum(number(fee)) from t where fee like '$%'")).rows).toEqual([[1200]]);
  });

  it.each(["Total", "Everything"])("points out a last row named %s that adds up the others", async (label) => {
    const table = `${DUES}${label},505,18`;
    const { rows, text } = await ask(table, "select sum(dues) from t");
    expect([rows, text.split("<untrusted")[0]]).toEqual([
      [[1010]],
      expect.stringMatching(/rowid 4.*without them it is 505/),
    ]);
    expect((await ask(table, "select sum(dues) from t where rowid < 4")).said).toBe("");
    expect((await ask(table, `select dues from t where port = '${label}'`)).said).toBe("");
  });

  it("takes every row of pasted CSV, ragged or not, and no repeated header", async () => {
    expect((await ask(`${DUES}Ayr,5\nport,dues,boats\nUig,10,1`, "select count(*), sum(dues) from t")).rows).toEqual([
      [5, 520],
    ]);
  });

  it("takes digits beside a code for codes, unless they are added", async () => {
    const bills = "bill,port\n12,Oban\n14,Wick\nC15,Ayr";
    expect((await ask(bills, "select bill from t")).rows).toEqual([["12"], ["14"], ["C15"]]);
    expect(await ask(bills, "select sum(bill) from t")).toMatchObject({
      rows: [[26]],
      said: expect.stringContaining("1 cell"),
    });
  });

  it("takes no keyword for a column of that name", async () => {
    expect((await ask("from,to\nOban,Mull", "select * from t")).rows).toEqual([["Oban", "Mull"]]);
  });

  it("shows the columns when nothing is found", async () => {
    expect((await ask(DUES, "select * from t where port = 'oban'")).text).toMatch(/port TEXT, dues INTEGER.*\n\| Oban/);
  });

  it("pages a long result, and counts every row", async () => {
    const { call, read } = await setUp({});
    const sql = "with recursive n(i) as (select 1 union all select i + 1 from n limit 12000) select i from n";
    const { result, artifact, nextOffset, text } = await call("extract_structured", {
      content: DUES,
      sql,
      max_chars: 500,
    });
    expect([result.rows.length, result.rowCount, text.length < 1200]).toEqual([10_000, 12_000, true]);
    expect((await read(artifact, { offset: nextOffset })).body).toMatch(/^\| \d+ \|/);
  });

  it.each([
    "select zeroblob(100000000)",
    "with recursive n(s) as (select randomblob(500000) union all select randomblob(500000) from n) select count(*) from (select distinct s from n)",
  ])("ends %s for its size, and goes on working", async (sql) => {
    expect((await failure(ask(DUES, sql))).code).toBe("too_large");
    expect((await ask(DUES, "select count(*) from t")).rows).toEqual([[3]]);
  });
});

describe("the tables of", () => {
  it.each([
    ["a nested list", '{"page":1,"data":{"boats":[{"name":"Auk","kw":215},{"name":"Tern","kw":"1,085"}]}}'],
    ["JSON Lines", '{"name":"Auk","kw":215}\n{"name":"Tern","kw":1085}\n'],
    ["a list of lists", '[["name","kw"],["Auk","215"],["Tern","1085"]]'],
    ["a list for each column", '{"name":["Auk","Tern"],"kw":[215,1085]}'],
    ["records under keys", '{"Auk":{"kw":215},"Tern":{"kw":1000},"Gull":{"kw":85}}'],
    ["a list beside its count", '[{"pages":1},[{"kw":215},{"kw":1085}]]'],
    ["XML", '<?xml version="1.0"?><boats><boat><kw>215</kw></boat><boat><kw>1085</kw></boat></boats>'],
    ["Markdown", "| name | kw |\n| --- | --- |\n| Auk | **215** |\n| Tern | 1085 |"],
    [
      "a filing",
      "<table><tr><th>Item<th colspan=3>kw<tr><td>A<td>$<td>1,500<td><tr><td>B<td colspan=2>(200<td>)</table>",
    ],
  ])("%s are added up", async (_, content) =>
    expect((await ask(content, "select sum(kw) from t")).rows).toEqual([[1300]]),
  );

  it("JSON have inner objects as columns, and inner lists as JSON", async () => {
    const boats = JSON.stringify([{ home: { port: "Oban" }, crew: ["Ann", "Bo"], afloat: true }, { home: null }]);
    const sql = `select "home.port", home ->> 'port', json_array_length(crew) from t where afloat`;
    expect((await ask(boats, sql)).rows).toEqual([["Oban", "Oban", 2]]);
  });

  it("a page lose their references, and t is the largest", async () => {
    const page = `<table><tr><th>a<th>b<tr><td>1<td>2</table><table><tr><th>Land<th>Boats<sup><a href="#n">[1]</a></sup>
      <tr><td>Faroes<sup>[a]</sup><td>12<sup><a href="#n">3</a></sup><tr><td>Malta<td>5</table>`;
    const { rows, text } = await ask(page, "select boats from t where land = 'Faroes'");
    expect([rows, text]).toEqual([[[12]], expect.stringContaining("From t2, also t (2 rows)")]);
    expect((await ask(page, undefined)).text).toContain('{"name":"t2","caption"');
  });

  it("each are its items", async () => {
    const fields = [{ name: "price", selector: "b" }];
    expect(
      (await ask("<li>Auk <b>£1,200</b><li>Tern <b>£90</b>", "select max(price) from t", { each: "li", fields })).rows,
    ).toEqual([[1200]]);
  });

  it("a text with none are not found", async () =>
    expect((await failure(ask("Calm.", "select 1"))).code).toBe("not_found"));
});

describe("a large table, without sql,", () => {
  const LOG = `day,port,dues\n${Array.from({ length: 900 }, (_, n) => `2026-01-0${1 + (n % 9)},Port ${n % 3},$${n}.50`).join("\n")}`;

  it("comes as its name, its columns, its size and a few rows, with all of it in details.data", async () => {
    const { text, data, truncated } = await ask(LOG, undefined);
    expect(text).toContain("t1 (900 rows)\nColumns: day DATE, port TEXT, dues REAL\n| 2026-01-01 | Port 0 | $0.50 |");
    expect([text.length < 900, truncated, data.tables[0].rows.length]).toEqual([true, true, 900]);
    expect(outsideFences(text)).toContain("sql");
  });

  it("gives as many of a query's rows as max_chars allows", async () => {
    const { text, matchCount } = await ask(LOG, undefined, { query: "port 2", max_chars: 2000 });
    expect([matchCount, text.match(/Port 2/g).length > 45, text.length < 2600]).toEqual([300, true, true]);
  });
});

describe("urls", () => {
  const routes = { "/a": csv(DUES), "/b": csv("port,depth\nOban,4\nWick,9"), "/hangs": () => {} };

  it("numbers the tables through all of them, and loses only the part that fails or hangs", async () => {
    const { call, site } = await setUp(routes);
    const urls = ["a", "gone", "hangs", "b"].map((name) => `${site.url}/${name}`);
    const sql = "select sum(dues * depth) from t1 join t2 using (port)";
    const { result, failed, sources, text } = await call(
      "extract_structured",
      { urls: [...urls, "ftp://x"], sql },
      { timeoutMs: 12_000 },
    );
    expect(result.rows).toEqual([[3540]]);
    expect(failed.map(({ code }) => code)).toEqual(["http_status", "timeout", "invalid_input"]);
    expect(sources.map(({ url }) => url)).toEqual([urls[0], urls[3]]);
    expect(text).toContain(`Source 4: ${urls[3]} (t2)`);
    expect(text.split("<untrusted")[0]).toMatch(/Source 2: Not read/);
  }, 30_000);

  it("may come as a list in url, and share max_chars", async () => {
    const { call, site } = await setUp({ ...routes, "/long": csv(`n,m\n${"1,2\n".repeat(900)}`) });
    const url = ["long", "b"].map((name) => `${site.url}/${name}`);
    const { data, sources, text } = await call("extract_structured", { url, max_chars: 600 });
    expect([data.tables.map(({ rows }) => rows.length), sources[1].data.tables[0].rows[0]]).toEqual([
      [900, 2],
      { port: "Oban", depth: "4" },
    ]);
    expect(text).toMatch(/long \(t1\)\nt1 \(900 rows\).*b \(t2\)\n.*Wick/s);
    expect(text.length - outsideFences(text).length).toBeLessThan(700);
  });

  it("fails if all do, or if there are more than ten", async () => {
    const { call, site } = await setUp({});
    const urls = Array.from({ length: 11 }, (_, n) => `${site.url}/${n}`);
    expect((await failure(call("extract_structured", { urls }))).code).toBe("invalid_input");
    expect((await failure(call("extract_structured", { urls: urls.slice(0, 2) }))).code).toBe("http_status");
  });
});

describe("the cache", () => {
  async function served(handler, settings = {}) {
    const sent = [];
    const world = await setUp((request, response) => {
      sent.push(request.headers);
      handler(request, response);
    }, settings);
    const sum = async (more = {}) =>
      (await world.call("extract_structured", { url: world.url, sql: "select sum(dues) from t", ...more })).result
        .rows[0][0];
    return { ...world, sent, sum };
  }

  it("answers any second question, from another kit too, until fresh or its lifetime ends", async () => {
    const { call, url, sent, sum, web } = await served(
      typed("text/html", "<table><tr><th>port<th>dues<tr><td>Oban<td>120</table>"),
    );
    await call("extract_structured", { url, each: "td" });
    expect(await sum()).toBe(120);
    await web.kit().call("extract_structured", { url, query: "oban" });
    expect(sent).toHaveLength(1);
    await sum({ fresh: true });
    later(1000);
    await sum();
    expect(sent).toHaveLength(3);
  });

  it("keeps bytes as they were", async () => {
    const { sum, sent } = await served(typed("application/gzip", gzipSync("port\tdues\nÅ\t5\nB\t6")));
    expect([await sum(), await sum(), sent.length]).toEqual([11, 11, 1]);
  });

  it.each(["no-store", "private"])("neither stores nor reuses a reply that says %s", async (rule) => {
    const { sum, sent, web } = await served(csv(DUES, { "cache-control": rule }));
    expect([await sum(), await sum(), sent.length]).toEqual([505, 505, 2]);
    expect(everythingIn(web.env.AGENT_WEB_STORE)).not.toContain(Buffer.from(DUES).toString("base64"));
  });

  it("has the site confirm a copy that it may not reuse unasked", async () => {
    const { sum, sent } = await served((request, response) =>
      request.headers["if-none-match"]
        ? response.writeHead(304).end()
        : csv(DUES, { "cache-control": "no-cache", etag: '"1"' })(request, response),
    );
    expect([await sum(), await sum(), sent[1]["if-none-match"]]).toEqual([505, 505, '"1"']);
  });

  it("gives no data that is older than the text which web_fetch has shown", async () => {
    let body = DUES;
    const { sum, fetch } = await served((request, response) => csv(body)(request, response));
    await sum();
    body += "Ayr,5,1\n";
    await fetch();
    expect(await sum()).toBe(510);
  });

  it("keeps a reply that echoes a key off the disk", async () => {
    const body = `${DUES}key-0123456789abcdef,0,0`;
    const { sum, web } = await served(csv(body), { EXA_API_KEY: "key-0123456789abcdef" });
    await sum();
    expect(everythingIn(web.env.AGENT_WEB_STORE)).not.toContain(Buffer.from(body).toString("base64"));
  });
});
