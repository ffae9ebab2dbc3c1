// Dialogs, menus and the console with no mouse.

import { expect, test } from "./support/test.ts";

test("a lane is added by keyboard alone", async ({ ui, home, page: { keyboard } }) => {
  home.repo("shop");
  home.repo("storefront");
  await ui.open("/");
  const opener = ui.link("add-lane", ui.strip);
  await opener.press("Enter");
  await expect(ui.field("add-path")).toBeFocused();
  await keyboard.type("~/code/s");
  await expect(ui.suggestions("add-path")).toHaveCount(2);
  await keyboard.press("Escape");
  await expect(ui.suggestions("add-path")).toHaveCount(0);
  await keyboard.press("Escape");
  await expect(ui.dialog).toBeHidden();
  await expect(opener).toBeFocused();

  await keyboard.press("Enter");
  await expect(ui.suggestions("add-path")).toHaveCount(2);
  for (const key of ["ArrowUp", "Enter", "Shift+Tab", "ArrowRight", "Tab", "Tab"]) await keyboard.press(key);
  await keyboard.type("By keyboard\n");
  await expect(ui.laneCard).toHaveText(/By keyboard.*Codex.*~\/code\/storefront/);
});

test("a menu closes on Esc or when left, and its dialogs give the focus back", async ({ ui, t, hub, page }) => {
  const press = async (...keys: string[]): Promise<void> => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const menu = ui.laneCard.getByLabel(t("lane-menu"));
  await ui.open(await hub.addLane());
  await menu.focus();
  await press("Enter", "Tab");
  await expect(ui.button("lane-edit")).toBeFocused();
  await press("Escape");
  await expect(ui.button("lane-edit")).toBeHidden();

  await press("Enter", "Tab", "Enter");
  await expect(ui.field("edit-title")).toBeFocused();
  // The old title is selected, so typing replaces it.
  await page.keyboard.type("Renamed\n");
  await expect(ui.laneCard.getByRole("heading")).toHaveText("Renamed");
  await expect(menu).toBeFocused();

  await press("Enter", "Tab", "Tab", "Tab", "Tab", "Tab", "Enter");
  await expect(ui.button("cancel")).toBeFocused();
  await press("Escape");
  await expect(menu).toBeFocused();

  await press("Enter", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab");
  await expect(ui.button("lane-edit")).toBeHidden();
});

test("Tab and Esc belong to the agent, and Shift+Esc leaves the terminal", async ({ ui, hub, home, page }) => {
  const lane = await hub.addLane();
  await ui.open(lane);
  await ui.field("run-prompt").press("Control+Enter");
  await ui.terminal.shows("stub ready");
  await expect(ui.terminal.input).toBeFocused();
  for (const key of ["Tab", "a", "Shift+Enter", "b", "Control+k", "Escape"]) await page.keyboard.press(key);
  await page.keyboard.press("Shift+Escape");
  await expect(ui.link("tab-console")).toBeFocused();
  await expect.poll(() => home.stubInput(lane)).toBe("\ta\nb\v\x1b");
});
