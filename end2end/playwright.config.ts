// The browser suite's projects: each language at a desktop's width and a phone's.
// An untagged test runs once, in English on the desktop. Tags add or change projects:
//   @everywhere  all four      @vi  also Vietnamese on the desktop      @touch  only Vietnamese on the phone

import { defineConfig } from "@playwright/test";

const desktop = { viewport: { width: 1440, height: 860 } };
const phone = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

export default defineConfig({
  outputDir: "../test-results",
  fullyParallel: true,
  forbidOnly: true,
  workers: 2,
  reporter: "list",
  // Generous, for a loaded machine. A passing test never waits them out.
  timeout: 240_000,
  expect: { timeout: 40_000 },
  use: {
    actionTimeout: 40_000,
    colorScheme: "dark",
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM || undefined,
      args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-pings"],
    },
  },
  projects: [
    { name: "en-1440", use: { ...desktop, locale: "en-US" }, grepInvert: /@touch/ },
    { name: "vi-1440", use: { ...desktop, locale: "vi-VN" }, grep: /@everywhere|@vi/ },
    { name: "en-390", use: { ...phone, locale: "en-US" }, grep: /@everywhere/ },
    { name: "vi-390", use: { ...phone, locale: "vi-VN" }, grep: /@everywhere|@touch/ },
  ],
});
