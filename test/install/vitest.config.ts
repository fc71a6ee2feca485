import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/install/*.test.ts"],
    globalSetup: ["test/pi/setup.ts"],
    setupFiles: ["test/support/loopback-only.ts"],
    testTimeout: 240_000,
    hookTimeout: 240_000,
  },
});
