// Node reads NODE_EXTRA_CA_CERTS only as it starts, so fetches that trust the test CA run in this process.
import { connect } from "node:net";
import { createWebResearch } from "../../src/index.js";

process.on("message", async ({ url, env, addresses, ports }) => {
  const dialled = [];
  const network = {
    resolve: async (host) => addresses[host] ?? [],
    dial(address, port) {
      dialled.push(`${address}:${port}`);
      return connect(ports[address] ?? port, "127.0.0.1");
    },
  };
  const kit = createWebResearch({ env, network });
  const outcome = await kit.call("web_fetch", { url }).then(
    ({ details }) => ({ body: details.body }),
    ({ code, message }) => ({ code, message }),
  );
  await kit.close();
  process.send({ ...outcome, dialled });
});
