// The guard as a pure function: nothing here resolves a name or opens a connection.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readSettings } from "../../src/core/settings.js";
import { Guard } from "../../src/net/guard.js";

// The IANA special-purpose registries, multicast, and Azure's metadata address.
const IPV4_RANGES = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12
  192.0.0.0/24 192.0.2.0/24 192.31.196.0/24 192.52.193.0/24 192.88.99.0/24 192.168.0.0/16 192.175.48.0/24
  198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/4 240.0.0.0/4 255.255.255.255/32`.split(/\s+/);
const IPV6_RANGES = `::/128 ::1/128 ::/96 ::ffff:0:0:0/96 64:ff9b:1::/48 100::/64 100:0:0:1::/64 2001::/23 2001::/32
  2001:1::1/128 2001:2::/48 2001:3::/32 2001:4:112::/48 2001:10::/28 2001:20::/28 2001:30::/28 2001:db8::/32
  2002::/16 2620:4f:8000::/48 3fff::/20 5f00::/16 fc00::/7 fe80::/10 fec0::/10 ff00::/8`.split(/\s+/);

// Plain arithmetic, so that the expected answers owe nothing to the library under test.
function toNumber(address) {
  if (!address.includes(":")) return address.split(".").reduce((sum, part) => sum * 256n + BigInt(part), 0n);
  const [head, tail = []] = address.split("::").map((half) => half.split(":").filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill("0"), ...tail];
  return BigInt(`0x${groups.map((group) => group.padStart(4, "0")).join("")}`);
}

function bounds(range) {
  const [base, bits] = range.split("/");
  const size = 1n << ((base.includes(":") ? 128n : 32n) - BigInt(bits));
  return [toNumber(base), toNumber(base) + size - 1n];
}

const within = (ranges, value) => ranges.map(bounds).some(([first, last]) => first <= value && value <= last);
const isPublic4 = (value) => value >= 0n && value < 2n ** 32n && !within(IPV4_RANGES, value);
const isPublic6 = (value) => within(["2000::/3"], value) && !within(IPV6_RANGES, value);

function spellings4(value) {
  const bytes = [24n, 16n, 8n, 0n].map((shift) => Number((value >> shift) & 255n));
  const dotted = bytes.join(".");
  const groups = `${(value >> 16n).toString(16)}:${(value & 0xffffn).toString(16)}`;
  return [
    dotted,
    `${dotted}.`,
    `${value}`,
    `0x${value.toString(16)}`,
    `0${value.toString(8)}`,
    bytes.map((byte) => `0X${byte.toString(16)}`).join("."),
    bytes.map((byte) => `000${byte.toString(8)}`).join("."),
    `${bytes[0]}.${value & 0xffffffn}`,
    `0x${bytes[0].toString(16)}.0${bytes[1].toString(8)}.${value & 0xffffn}`,
    dotted.replace(/\d/g, "%3$&"),
    dotted.replace(/\d/g, (digit) => "０１２３４５６７８９"[digit]).replaceAll(".", "。"),
    `[::ffff:${dotted}]`,
    `[0:0:0:0:0:FFFF:${groups}]`,
    `[64:ff9b::${dotted}]`,
    `[2606:4700::5efe:${groups}]`,
    `[2606:4700::200:5efe:${dotted}]`,
  ];
}

function spellings6(value) {
  const groups = value.toString(16).padStart(32, "0").match(/.{4}/g);
  const full = `[${groups.join(":")}]`;
  const dottedTail = `[${groups.slice(0, 6).join(":")}:${spellings4(value & 0xffffffffn)[0]}]`;
  return [full, full.toUpperCase(), new URL(`http://${full}`).hostname, dottedTail];
}

const guardWith = (env = {}) => new Guard(readSettings(env));
const strict = guardWith();

function verdict(check) {
  try {
    check();
    return "allowed";
  } catch (error) {
    return error.code;
  }
}

const ofUrl = (url, guard = strict) => verdict(() => guard.checkUrl(new URL(url)));
const ofAnswer = (addresses, guard = strict, host = "site.test", port = 80) =>
  verdict(() => guard.checkAddresses(host, port, addresses));

/** Each spelling as a URL's host, and the first as a resolver's answer. */
function expectAll(spellings, expected) {
  expect(spellings.filter((host) => ofUrl(`http://${host}/`) !== expected)).toEqual([]);
  expect(ofAnswer([spellings[0].replace(/[[\]]/g, "")])).toBe(expected);
}

describe.each([
  ["IPv4", IPV4_RANGES, spellings4, isPublic4],
  ["IPv6", IPV6_RANGES, spellings6, isPublic6],
])("%s special ranges", (_family, ranges, spellings, isPublic) => {
  it.each(ranges)("refuses both ends and the middle of %s in every spelling", (range) => {
    const [first, last] = bounds(range);
    for (const value of [first, (first + last) / 2n, last]) expectAll(spellings(value), "blocked_address");
  });

  const neighbours = ranges.flatMap((range) => [bounds(range)[0] - 1n, bounds(range)[1] + 1n]).filter(isPublic);
  it.each(neighbours.map((value) => [spellings(value)[0], value]))("allows the public neighbour %s", (_, value) => {
    expectAll(spellings(value), "allowed");
  });
});

describe("any address", () => {
  const options = { seed: 6890, numRuns: 500 };
  const around = (ranges, bits) =>
    fc.oneof(
      fc.bigInt(0n, 2n ** bits - 1n),
      fc.constantFrom(...ranges.map(bounds)).chain(([first, last]) => {
        const margin = last - first + 1n;
        return fc.bigInt(first - margin, last + margin).map((value) => BigInt.asUintN(Number(bits), value));
      }),
    );

  it("is allowed in IPv4 exactly when it is public, however it is spelled", () => {
    const holds = (value) => expectAll(spellings4(value), isPublic4(value) ? "allowed" : "blocked_address");
    fc.assert(fc.property(around(IPV4_RANGES, 32n), holds), options);
  });

  it("is allowed in IPv6 exactly when it is public, however it is spelled", () => {
    const native = around(IPV6_RANGES, 128n).filter((value) => !within(["::ffff:0:0/96", "64:ff9b::/96"], value));
    const holds = (value) => expectAll(spellings6(value), isPublic6(value) ? "allowed" : "blocked_address");
    fc.assert(fc.property(native, holds), options);
  });

  it.each(["[::151.101.0.1]", "[2002:9765:1::]", "[2001:0:9765:1::1]", "127.0.0.1..", "0"])("refuses %s", (host) => {
    expect(ofUrl(`http://${host}/`)).toBe("blocked_address");
  });

  it.each(["fe80::1%eth0", "", "nonsense", "1.2.3.4.5", "151.101.0.1/8"])("refuses the answer %j", (address) => {
    expect(ofAnswer(["151.101.0.1", address])).toBe("blocked_address");
  });
});

describe("URLs", () => {
  it.each(["file:///notes.txt", "ftp://a.test/", "data:,x", "ws://a.test/", "http://me@a.test/", "http://:pw@a.test/"])(
    "calls %s invalid input",
    (url) => expect(ofUrl(url)).toBe("invalid_input"),
  );

  it("refuses a name longer than DNS allows", () => {
    expect(ofUrl(`http://a${".".repeat(300)}test/`)).toBe("invalid_input");
  });

  it.each(["dead.beef", "10.0.0.1.test", "0x7f.test"])("takes %s for a name", (host) => {
    expect(ofUrl(`http://${host}/`)).toBe("allowed");
  });

  it.each(["localhost", "app.localhost", "metadata.google.internal"])("never leaves %s to a proxy", (host) => {
    expect(verdict(() => strict.checkUnresolved(host, 80))).toBe("blocked_address");
  });
});

describe("the allow list", () => {
  const guard = guardWith({
    AGENT_WEB_ALLOW_HOSTS: "10.1.0.0/16, 192.168.0.5:8080, [fd00::1]:443, fd01::/32, Wiki.test, db.test:81, *.lab.test",
  });

  it.each([
    ["http://10.1.255.255:9/", "allowed"],
    ["http://[::ffff:10.1.0.1]/", "allowed"],
    ["http://10.2.0.0/", "blocked_address"],
    ["http://192.168.0.5:8080/", "allowed"],
    ["http://192.168.0.5/", "blocked_address"],
    ["https://[fd00::1]/", "allowed"],
    ["http://[fd00::1]/", "blocked_address"],
    ["http://[fd01::7]/", "allowed"],
  ])("finds %s %s", (url, expected) => expect(ofUrl(url, guard)).toBe(expected));

  it.each([
    ["wiki.test", 80, "allowed"],
    ["sub.wiki.test", 80, "blocked_address"],
    ["db.test", 81, "allowed"],
    ["db.test", 80, "blocked_address"],
    ["one.lab.test", 80, "allowed"],
    ["notlab.test", 80, "blocked_address"],
  ])("finds %s:%i at a private address %s", (host, port, expected) => {
    expect(ofAnswer(["172.16.0.1"], guard, host, port)).toBe(expected);
  });

  it("must cover every private address of a name", () => {
    expect(guard.checkAddresses("site.test", 80, ["10.1.0.1", "151.101.0.1"])).toBe(true);
    expect(guard.checkAddresses("site.test", 80, ["151.101.0.1"])).toBe(false);
    expect(ofAnswer(["10.1.0.1", "10.2.0.1"], guard)).toBe("blocked_address");
  });

  it.each(["*", "10.0.0.0/33", "a.test:0", "a.test:70000", "a.test/path"])("rejects the entry %s", (entry) => {
    expect(verdict(() => guardWith({ AGENT_WEB_ALLOW_HOSTS: entry }))).toBe("invalid_config");
  });
});

describe("domain policy", () => {
  const guard = guardWith({
    AGENT_WEB_ONLY_DOMAINS: "good.test, bücher.test",
    AGENT_WEB_BLOCK_DOMAINS: "*.ads.good.test",
    AGENT_WEB_ALLOW_HOSTS: "other.test",
  });

  it.each([
    ["good.test", "allowed"],
    ["WWW.Good.test.:8443", "allowed"],
    ["xn--bcher-kva.test", "allowed"],
    ["ads.good.test", "not_allowed"],
    ["x.ads.good.test.", "not_allowed"],
    ["notgood.test", "not_allowed"],
    ["good.test.other.test", "not_allowed"],
    ["other.test", "not_allowed"],
    ["151.101.0.1", "not_allowed"],
  ])("finds %s %s", (host, expected) => expect(ofUrl(`https://${host}/`, guard)).toBe(expected));
});
