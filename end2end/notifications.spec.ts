// The icon's count, the sound, Web Push, and installing the app.

import { PushService } from "./support/push.ts";
import { expect, test } from "./support/test.ts";
import { wordsOf } from "./support/words.ts";

/** A stub that signals, as Codex does, each state that is typed at it. */
const PUPPET = { prompt: String.raw`SH:while read -r state; do printf '\033]7501;state=%s\a' $state; done; exit 3` };
const TUNES = { needsYou: [660, 880], finished: [784], failed: [440, 330] };

test("the icon counts and a sound plays once it is on, but not for the watched lane", async ({
  ui,
  t,
  hub,
  tmux,
  page,
}) => {
  const notes: number[] = [];
  await page.exposeFunction("hear", (frequency: number) => notes.push(frequency));
  await page.addInitScript(() => {
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (when) {
      Reflect.get(globalThis, "hear")(this.frequency.value);
      start.call(this, when);
    };
  });
  const alerts: string[] = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => payload.includes('"alert"') && alerts.push(String(payload))),
  );
  const icon = page.locator("link[rel=icon]");
  const watched = await hub.addLane({ repo: "web", tool: "codex" });
  const [first, second] = [await hub.addLane({ repo: "api", tool: "codex" }), await hub.addLane({ tool: "codex" })];
  for (const lane of [watched, first, second]) await hub.startRun(lane, PUPPET);
  await ui.open(watched);
  await ui.terminal.focus();
  await expect(icon).toHaveAttribute("href", /^(?!data:)/);

  tmux.type(first, "working\ndone\n");
  await expect(icon).toHaveAttribute("href", /^data:image\/svg.*%3E1%3C/);
  await expect.poll(() => alerts.length).toBe(1);
  await ui.chooseFromBrowserMenu("alerts-title");
  expect(notes).toEqual([]);
  await ui.dialog.getByLabel(t("alerts-sound")).check();
  await expect.poll(() => notes, "a sample").toEqual(TUNES.needsYou);
  await page.keyboard.press("Escape");
  notes.length = 0;

  // Had the watched lane made a sound, it would be the first.
  tmux.type(watched, "working\nerror\n");
  await ui.hasStatus("failed");
  tmux.type(second, "working\ndone\n");
  await expect.poll(() => notes).toEqual(TUNES.finished);
  await expect(icon).toHaveAttribute("href", /%3E2%3C/);
  await expect(page).toHaveTitle(/^\(2\)/);
  tmux.type(first, "working\nblocked\n");
  await expect.poll(() => notes).toEqual([...TUNES.finished, ...TUNES.needsYou]);
  tmux.type(first, "working\nerror\n");
  await expect.poll(() => notes).toEqual([...TUNES.finished, ...TUNES.needsYou, ...TUNES.failed]);

  for (const { title } of [first, second]) await ui.chooseLane(title);
  await expect(icon).toHaveAttribute("href", /^(?!data:)/);
});

test("pushes are signed, encrypted, in the page's language, and shown by the service worker", async ({
  ui,
  t,
  hub,
  tmux,
  page,
  context,
}) => {
  const service = await PushService.start(context);
  try {
    const lane = await hub.addLane({ title: "Sửa lỗi đăng nhập", tool: "codex" });
    const pushed = (kind: string, body: string) => ({ lane_id: lane.id, title: lane.title, kind, body });
    const told = (method: string) =>
      page.waitForResponse((reply) => reply.url().endsWith("/api/push") && reply.request().method() === method);
    await context.grantPermissions(["notifications"]);
    await hub.startRun(lane, PUPPET);
    await ui.open("/");
    await ui.chooseFromBrowserMenu("alerts-title");
    await Promise.all([told("POST"), ui.dialog.getByLabel(t("alerts-push")).click()]);
    await expect(ui.dialog.getByLabel(t("alerts-push"))).toBeChecked();
    await page.keyboard.press("Escape");
    tmux.type(lane, "working\ndone\n");
    const finished = pushed("finished", "Finished its turn");
    await expect.poll(() => service.received).toEqual([finished]);

    const vi = wordsOf("vi");
    await Promise.all([told("POST"), page.getByRole("button", { name: "VI", exact: true }).click()]);
    await page.goto("about:blank");
    tmux.type(lane, "\x04");
    const failed = pushed("failed", vi("run-failed", { code: 3 }));
    await expect.poll(() => service.received).toEqual([finished, failed]);

    await ui.open("/?notifications");
    const devtools = await context.newCDPSession(page);
    const registrationId = await new Promise<string>((found) => {
      devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        ({ registrations: [one] }) => one && found(one.registrationId),
      );
      void devtools.send("ServiceWorker.enable");
    });
    const shown = () =>
      page.evaluate(async () => {
        const notifications = await (await navigator.serviceWorker.ready).getNotifications();
        return notifications.map(({ title, body, data }) => ({ title, body, data }));
      });
    // The lane's second notification replaces its first.
    for (const [index, { title, body }] of [finished, failed].entries()) {
      const data = JSON.stringify(service.received[index]);
      await devtools.send("ServiceWorker.deliverPushMessage", { origin: hub.url, registrationId, data });
      await expect.poll(shown).toEqual([{ title, body, data: `/lanes/${lane.id}` }]);
    }

    const [ended] = await Promise.all([told("DELETE"), ui.dialog.getByLabel(vi("alerts-push")).uncheck()]);
    expect(await ended.json()).toEqual({ count: 1 });
  } finally {
    service.close();
  }
});

test.describe("in a browser with a profile, since a private window installs nothing", () => {
  test.use({ signedIn: false });

  test("the app is installable", async ({ playwright, launchOptions, hub, home }) => {
    const context = await playwright.chromium.launchPersistentContext(home.path("profile"), launchOptions);
    try {
      const page = await context.newPage();
      await page.goto(hub.printedLink);
      await expect(page.locator("[data-ready]")).toBeAttached();
      const devtools = await context.newCDPSession(page);
      const { errors, data = "" } = await devtools.send("Page.getAppManifest");
      expect(errors).toEqual([]);
      expect(JSON.parse(data)).toMatchObject({ name: "AgentHub", start_url: "/", display: "standalone" });
      expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
    } finally {
      await context.close();
    }
  });
});
