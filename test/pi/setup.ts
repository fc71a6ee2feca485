import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPackages } from "../support/own-packages.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));

export const MODULES = join(HERE, "node_modules");
export const NODE_22 = join(MODULES, "node/bin/node");

export const setup = () => installPackages(HERE, NODE_22);
