import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installPackages } from "../support/own-packages.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));

export const MODULES = join(HERE, "node_modules");

// Their install scripts only report the install to their makers.
export const setup = () => installPackages(HERE, join(MODULES, "docsify"), "--ignore-scripts");
