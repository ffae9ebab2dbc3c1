// The `test` that every spec uses. Each test gets a home, a server and a mock model of its own, and a signed-in
// browser, and fails if that browser complains of anything.

import { test as base, expect } from "@playwright/test";
import { Complaints, SERVER_DOWN } from "./complaints.ts";
import { type Clis, Home } from "./home.ts";
import { Hub } from "./hub.ts";
import { MockModel } from "./model/server.ts";
import { Tmux } from "./tmux.ts";
import { Ui } from "./ui.ts";
import { type Translate, wordsOf } from "./words.ts";

export { expect };

interface Fixtures {
  /** Option: which claude and codex are on the PATH. */
  clis: Clis;
  /** Option: false leaves the printed link for the test to open. */
  signedIn: boolean;
  model: MockModel;
  home: Home;
  tmux: Tmux;
  hub: Hub;
  t: Translate;
  ui: Ui;
  complaints: Complaints;
  /** Kills the server, does something, starts the server again, and waits for the page to find it. */
  outage: (meanwhile?: () => Promise<void> | void) => Promise<void>;
}

export const test = base.extend<Fixtures>({
  clis: ["stub", { option: true }],
  signedIn: [true, { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  model: async ({}, use) => {
    const model = await MockModel.start();
    await use(model);
    model.close();
  },

  home: async ({ model, clis }, use) => {
    const home = new Home(model.url);
    home.install(clis);
    await use(home);
    home.remove();
  },

  tmux: async ({ home }, use) => {
    const tmux = new Tmux(home);
    await use(tmux);
    tmux.kill();
  },

  // It depends on `tmux` so as to be ended first.
  hub: async ({ home, tmux: _ }, use, info) => {
    const hub = new Hub(home);
    await hub.start();
    await use(hub);
    await hub.kill();
    if (info.status !== info.expectedStatus) await info.attach("server log", { body: hub.log });
  },

  baseURL: ({ hub }, use) => use(hub.url),

  // Signing in without a page saves each test one load of the app.
  storageState: async ({ hub, signedIn }, use) => {
    if (!signedIn) return use(undefined);
    const response = await fetch(hub.printedLink);
    const [, name = "", value = ""] = /^(.*?)=(.*?);/.exec(response.headers.get("set-cookie") ?? "") ?? [];
    const [, key = ""] = /data-key="(.*?)"/.exec(await response.text()) ?? [];
    const scope = { domain: "127.0.0.1", path: "/", expires: -1, httpOnly: true, secure: false };
    await use({
      cookies: [{ name, value, sameSite: "Strict", ...scope }],
      origins: [{ origin: hub.url, localStorage: [{ name: "agenthub.key", value: key }] }],
    });
  },

  t: ({ locale }, use) => use(wordsOf(new Intl.Locale(locale ?? "en").language)),

  ui: ({ page, t }, use) => use(new Ui(page, t)),

  complaints: [
    async ({ context }, use) => {
      const complaints = new Complaints(context);
      await use(complaints);
      expect(complaints.unexpected, "errors and warnings in the browser").toEqual([]);
    },
    { auto: true },
  ],

  outage: ({ hub, ui, complaints }, use) =>
    use((meanwhile) =>
      complaints.expecting(SERVER_DOWN, async () => {
        await hub.kill();
        await expect(ui.text("link-lost")).toBeVisible();
        await meanwhile?.();
        await hub.start();
        await expect(ui.text("link-lost")).toBeHidden();
        await expect(ui.page.locator('.console[data-state="lost"]')).toHaveCount(0);
      }),
    ),
});
