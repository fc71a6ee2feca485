// Whatever a test does, its process reaches nothing beyond loopback.
import dns from "node:dns";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";

const LOOPBACK = /^(127(\.\d+){3}|::1|::ffff:127\.0\.0\.1|localhost)$/;

const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = (typeof first === "object" ? first.host : typeof second === "string" && second) || "localhost";
  if (!LOOPBACK.test(host)) throw new Error(`a test tried to connect to ${host}`);
  return connect.apply(this, args);
};

const lookup = dns.promises.lookup;
dns.promises.lookup = async (host, options) => {
  if (LOOPBACK.test(host)) return lookup(host, options);
  throw Object.assign(new Error(`a test tried to resolve ${host}`), { code: "ENOTFOUND" });
};
syncBuiltinESMExports();
