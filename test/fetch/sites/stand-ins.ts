import { createWeb, rejection } from "../../support/web.js";

/** A stand-in for each named host, and one kit that reads from them. An address is given without its `http://`. */
export async function standIns(routesByHost, settings = {}) {
  const web = await createWeb();
  const hosts: Record<string, Awaited<ReturnType<typeof web.site>>> = {};
  for (const [name, routes] of Object.entries(routesByHost)) hosts[name] = await web.site(routes, name);
  const kit = web.kit(settings);
  const call = (address, args = {}) => kit.call("web_fetch", { url: `http://${address}`, max_chars: 40_000, ...args });
  return {
    hosts,
    kit,
    call,
    read: async (address, args?) => (await call(address, args)).details,
    failure: (address) => rejection(call(address)),
  };
}

export const headingsOf = ({ body }) => body.match(/^#+ .*/gm);
