import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/browser/*.test.ts"],
    globalSetup: ["test/browser/setup.ts"],
    setupFiles: ["test/support/loopback-only.ts"],
    maxWorkers: 2,
    testTimeout: 120_000,
  },
});
