// Signing in and out, and the page's language.

import { SIGNED_OUT } from "./support/complaints.ts";
import { expect, test } from "./support/test.ts";
import { wordsOf } from "./support/words.ts";

test.describe("a new browser", () => {
  test.use({ signedIn: false });

  test("signs in once by the link, and signing out reaches every tab @vi", async ({ ui, hub, page, complaints }) => {
    await complaints.expecting(SIGNED_OUT, async () => {
      await page.goto("/");
      await expect(ui.text("sign-in-title")).toBeVisible();
    });
    await ui.open(hub.printedLink);
    await expect(page).toHaveURL("/");
    await expect(ui.text("welcome-title")).toBeVisible();

    // To the browser that used it, the link is only a way back to the Workspace.
    const other = await ui.anotherTab();
    await other.open(hub.printedLink);
    await complaints.expecting(SIGNED_OUT, async () => {
      await page.getByRole("banner").locator("summary").click();
      await ui.button("sign-out").click();
      await expect(ui.text("sign-in-title")).toBeVisible();
      await expect(other.text("link-signed-out")).toBeVisible();
      await page.goto(hub.printedLink);
      await expect(ui.text("sign-in-expired")).toBeVisible();
    });
  });
});

test("the first HTML is in the browser's language, until the user chooses another @vi", async ({
  ui,
  t,
  hub,
  page,
  locale,
}) => {
  const language = locale === "vi-VN" ? "en" : "vi";
  const chosen = wordsOf(language);
  const lane = await hub.addLane();
  expect(await (await page.goto(`/lanes/${lane.id}`))?.text()).toContain(t("strip-filter"));
  await ui.ready();
  await ui.field("run-prompt").fill("Half a thought");
  await ui.field("run-model").fill("-bad");
  await ui.button("start").click();
  await expect(ui.text("error-model", { value: "-bad" })).toBeVisible();

  await page.getByRole("button", { name: language.toUpperCase(), exact: true }).click();
  await expect(page.locator("html")).toHaveAttribute("lang", language);
  await expect(page.getByRole("alert")).toHaveText(chosen("error-model", { value: "-bad" }));
  await expect(page.getByLabel(chosen("prompt-label"))).toHaveValue("Half a thought");
  expect(await (await page.reload())?.text()).toContain(chosen("strip-filter"));
  await ui.ready();

  await hub.startRun(lane);
  await expect(ui.terminal.input).toHaveAccessibleName(chosen("console-label"));
});

test("another device signs in by the invitation's link, opened or pasted", async ({
  ui,
  t,
  hub,
  home,
  browser,
  outage,
}) => {
  await ui.open("/");
  await ui.chooseFromBrowserMenu("invite-title");
  await expect(ui.dialog).toContainText(t("error-no-remote-address"));
  await ui.page.keyboard.press("Escape");

  // Chromium takes every name under localhost for loopback.
  const origin = hub.url.replace("127.0.0.1", "hub.localhost");
  await outage(() => home.write(".agenthub/config.toml", `origins = ["${origin}"]`));
  for (const way of ["opened", "pasted"]) {
    await ui.chooseFromBrowserMenu("invite-title");
    await expect(ui.dialog.getByRole("img", { name: t("invite-code") }).locator("svg")).toBeVisible();
    const link = await ui.dialog.locator("code").innerText();
    await ui.page.keyboard.press("Escape");

    const device = await browser.newPage({ storageState: { cookies: [], origins: [] } });
    await device.goto(origin);
    await device.getByLabel(t("sign-in-paste")).fill(` ${link} `);
    await (way === "opened" ? device.goto(link) : device.keyboard.press("Enter"));
    await expect(device).toHaveURL(`${origin}/`);
    await hub.addLane({ repo: way });
    await expect(device.locator(".strip")).toContainText(way);
    await device.close();
  }
});
