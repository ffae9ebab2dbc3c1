// The grid of every running agent's screen.

import { expect, test } from "./support/test.ts";

test("the Overview follows the running screens, and neither types in them nor resizes them", async ({
  ui,
  hub,
  tmux,
  page,
  outage,
}) => {
  const [web, api] = [await hub.addLane({ repo: "web" }), await hub.addLane({ repo: "api", tool: "codex" })];
  const [tiles, screen] = [page.locator(".tile"), page.locator(".tile pre").first()];
  const size = (): string => tmux.show(web, "#{pane_width}x#{pane_height}");
  await ui.open("/");
  await ui.goTo("overview-title");
  await expect(ui.text("runs-none-active")).toBeVisible();

  await hub.startRun(web, { prompt: 'SH:while read -r line; do echo "Heard $line."; done' });
  const before = size();
  await hub.startRun(api);
  await expect(tiles).toHaveText([/web/, /api.*Codex.*stub ready/s]);
  await expect(ui.text("runs-none-active")).toBeHidden();
  tmux.type(web, "<b>markup</b>\n");
  await expect(screen).toContainText("Heard <b>markup</b>.");

  await tiles.first().getByRole("link").focus();
  await page.keyboard.type("stray");
  await page.setViewportSize({ width: 700, height: 500 });
  await outage();
  tmux.type(web, "again\n");
  await expect(screen).toContainText("Heard again.");
  expect(size()).toBe(before);

  await hub.stopRun(api);
  await expect(tiles).toHaveCount(1);
  await tiles.click();
  await expect(page).toHaveURL(`/lanes/${web.id}`);
  await ui.terminal.shows("Heard again.");
});
