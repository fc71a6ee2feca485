import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { expect, onTestFinished, vi } from "vitest";
import { readSettings } from "../../src/core/settings.js";
import { HttpClient } from "../../src/net/client.js";
import { createWeb, rejection, send } from "../support/web.js";

export const NO_DEADLINE = { signal: new AbortController().signal, remainingMs: () => Infinity };

export const sendAs = (type, body, { status = 200, headers = {} } = {}) =>
  send(body, { status, headers: { "content-type": type, ...headers } });

export const sendText = (body, options = {}) => sendAs("text/plain", body, options);

/** The stand-in web, with a record of every dial, and short ways to fetch from it with no cache. */
export async function watchedWeb() {
  const web = await createWeb();
  const { dial } = web.network;
  const dialled = [];
  const sockets = [];
  web.env.AGENT_WEB_CACHE_TTL_S = "0";
  web.network.dial = (address, port) => {
    dialled.push(`${address}:${port}`);
    sockets.push(dial(address, port));
    return sockets.at(-1);
  };
  const fetch = async (url, settings = {}, args = {}) =>
    (await web.kit(settings).call("web_fetch", { url, ...args })).details;

  return {
    ...web,
    dialled,
    sockets,
    fetch,
    failure: (url, settings = {}) => rejection(fetch(url, settings)),

    client(settings = {}) {
      const client = new HttpClient(readSettings(settings), web.network);
      onTestFinished(() => client.close());
      return client;
    },

    /** A site that speaks no HTTP of its own: `onData` gets the socket each time that bytes arrive. */
    async rawSite(onData, name = "raw.test") {
      const port = await listen(createTcpServer((socket) => socket.on("data", () => onData(socket))));
      const address = `151.101.1.${web.ports.size + 1}`;
      web.addresses.set(name, [address]);
      web.ports.set(address, port);
      return { name, url: `http://${name}` };
    },

    /** Checked while the kit is still open, so that closing it hides nothing. */
    async expectNoOpenSocket() {
      const open = () => sockets.filter((socket) => !socket.destroyed).length;
      await vi.waitFor(() => expect(open()).toBe(0), { timeout: 3000, interval: 10 });
      // Long enough for a needless reconnection to show.
      await new Promise((resolve) => setTimeout(resolve, 30));
      expect(open()).toBe(0);
    },
  };
}

/** The details of a fetch from a new site that answers with `routes`. */
export async function fetchFrom(routes, settings = {}, args = {}) {
  const web = await watchedWeb();
  return web.fetch((await web.site(routes, "orchard.test")).url, settings, args);
}

export const failureFrom = (routes, settings = {}) => rejection(fetchFrom(routes, settings));

/** Listens on loopback until the test ends, and returns the port. */
export async function listen(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** A proxy that sends everything to one loopback port, whatever it is asked for. `refusal` may give a status. */
export async function startProxy(port, refusal = (_seen) => 0, server = createServer()) {
  const requests = [];
  const judge = ({ method, url, headers }) => {
    requests.push({ method, target: url, headers });
    return refusal(requests.at(-1));
  };
  server.on("request", (request, response) => {
    const status = judge(request);
    if (status) return void response.writeHead(status, { connection: "close" }).end();
    const { pathname, search } = new URL(request.url);
    const { "proxy-authorization": _, ...headers } = request.headers;
    const options = { host: "127.0.0.1", port, path: pathname + search, headers, agent: false };
    request.pipe(forward(options, (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))));
  });
  server.on("connect", (request, socket) => {
    const status = judge(request);
    if (status) return void socket.end(`HTTP/1.1 ${status} Refused\r\n\r\n`);
    const upstream = connect(port, "127.0.0.1").on("error", () => socket.destroy());
    socket.on("close", () => upstream.destroy()).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(upstream).pipe(socket);
  });
  const ownPort = await listen(server);
  return { requests, port: ownPort, url: `http://127.0.0.1:${ownPort}` };
}
