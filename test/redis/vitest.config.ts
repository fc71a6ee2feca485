import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/redis/*.test.ts"],
    setupFiles: ["test/support/loopback-only.ts"],
    testTimeout: 60_000,
  },
});
