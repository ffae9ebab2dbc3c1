// The benchmark's browser section. It uses the tests' fixtures, but asserts no time.

import { defineConfig } from "@playwright/test";
import tests from "../playwright.config.ts";

export default defineConfig({
  ...tests,
  testMatch: "*.bench.ts",
  outputDir: "../../test-results",
  workers: 1,
  reporter: "dot",
  projects: tests.projects?.slice(0, 1),
});
