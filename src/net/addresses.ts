import ipaddr from "ipaddr.js";

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

const GLOBAL_UNICAST = ipaddr.parseCIDR("2000::/3");
const NAT64 = ipaddr.parseCIDR("64:ff9b::/96");
/** Azure serves instance metadata from this one address in public space. */
const AZURE_HOST_AGENT = "168.63.129.16";

const KIND_NAMES: Record<string, string> = {
  linkLocal: "link-local",
  uniqueLocal: "private",
  carrierGradeNat: "shared (carrier or VPN)",
  loopback: "loopback",
  private: "private",
  multicast: "multicast",
  unspecified: "unspecified",
};

/** An address in any spelling that a URL accepts. IPv4 written as IPv6 comes back as IPv4. */
export function parseAddress(text: string): Address | undefined {
  const bare = text.replace(/^\[|\]$/g, "").replace(/%.*/, "");
  // The URL parser settles the spelling: ipaddr.js alone would read ::a.b.c.d as a mapped address.
  const host = URL.parse(`http://${bare.includes(":") ? `[${bare}]` : bare}`)?.hostname.replace(/^\[|\]$/g, "");
  return host && /^[\da-fx.:]+$/i.test(bare) && ipaddr.isValid(host) ? ipaddr.process(host) : undefined;
}

/** Why an address is not public unicast, or undefined if it is. What cannot be classed is refused. */
export function specialKind(text: string): string | undefined {
  const address = parseAddress(text);
  return address ? kindOf(address) : "unrecognised";
}

function kindOf(address: Address): string | undefined {
  if (address instanceof ipaddr.IPv6) {
    const embedded = ipaddr.fromByteArray(address.toByteArray().slice(12));
    if (address.match(NAT64)) return kindOf(embedded);
    const isIsatap = address.parts[5] === 0x5efe && ((address.parts[4] ?? 0) & 0xfcff) === 0;
    if (isIsatap && kindOf(embedded)) return kindOf(embedded);
    if (address.range() === "unicast" && !address.match(GLOBAL_UNICAST)) return "reserved";
  } else if (address.toString() === AZURE_HOST_AGENT) return "cloud metadata";
  const range = address.range();
  return range === "unicast" ? undefined : (KIND_NAMES[range] ?? "reserved");
}

export function inRange(address: Address, range: [Address, number]): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}

export function parseRange(text: string): [Address, number] | undefined {
  return ipaddr.isValidCIDR(text) ? ipaddr.parseCIDR(text) : undefined;
}
