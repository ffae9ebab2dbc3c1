// What the console shows: colour, size, scrollback, selections and links.

import { expect, test } from "./support/test.ts";
import type { Ui } from "./support/ui.ts";

test("the Shell tab runs in the lane, in colour, apart from the agent", async ({ ui, hub, home }) => {
  const lane = await hub.addLane({ title: "First" });
  await hub.startRun(lane);
  await hub.startRun(await hub.addWorktree({ title: "Second" }), { prompt: "SH:echo the other agent" });
  await ui.open(lane, "shell");
  await ui.terminal.run(String.raw`pwd; printf '\033[31m%s\033[38;2;1;200;3m%s\033[m\n' Tiếng Việt`);
  await ui.terminal.shows(lane.cwd);
  await expect(ui.terminal.screen.getByText("Tiếng", { exact: true })).toHaveCSS("color", "rgb(242, 119, 122)");
  await expect(ui.terminal.screen.getByText("Việt", { exact: true })).toHaveCSS("color", "rgb(1, 200, 3)");

  await ui.chooseLane("Second");
  await ui.terminal.shows("the other agent");
  await ui.chooseLane("First");
  await expect(ui.terminal.screen).toHaveText("stub ready");
  // No earlier console may still be listening.
  await ui.terminal.focus();
  await ui.page.evaluate(() => navigator.clipboard.writeText("x"));
  await ui.page.keyboard.press("ControlOrMeta+v");
  await expect.poll(() => home.stubInput(lane)).toBe("\x1b[200~x\x1b[201~");

  await ui.chooseTab("tab-shell");
  await ui.terminal.shows("TiếngViệt");
  await ui.terminal.run("exit");
  await ui.button("shell-restart").click();
  await expect(ui.terminal.screen).toHaveText("ready$");
});

test("the pane takes the size of the viewer that typed last", async ({ ui, hub, tmux }) => {
  const lane = await hub.addLane();
  const fits = (viewer: Ui) =>
    expect(async () => {
      const rows = await viewer.terminal.screen.locator("> div").count();
      expect(Number(tmux.show(lane, "#{pane_height}"))).toBe(rows);
    }).toPass({ timeout: 40_000 });
  const width = () => Number(tmux.show(lane, "#{pane_width}"));
  await hub.startRun(lane);
  await ui.open(lane);
  await ui.terminal.shows("stub ready");
  await fits(ui);
  const wide = width();
  await ui.page.setViewportSize({ width: 1100, height: 700 });
  await expect.poll(width).toBeLessThan(wide);
  await fits(ui);

  const narrow = await ui.anotherTab();
  await narrow.page.setViewportSize({ width: 390, height: 500 });
  await narrow.open(lane);
  for (const viewer of [narrow, ui, narrow]) {
    await viewer.terminal.type("x");
    await fits(viewer);
  }
  await ui.terminal.shows("stub ready");
  await narrow.page.close();
  await fits(ui);
});

for (const [way, tag] of [
  ["wheel", ""],
  ["touch", "@touch"],
]) {
  test(`earlier output is reached by ${way} after a reload, and typing returns ${tag}`, async ({ ui, hub, home }) => {
    const lane = await hub.addLane();
    await hub.startRun(lane, { prompt: "SH:seq -f 'line %g.' 5000" });
    await ui.open(lane);
    await ui.terminal.shows("stub ready");
    await ui.reload();
    await ui.terminal.shows("line 5000.");

    await (way === "wheel" ? ui.terminal.wheel(-60_000) : ui.terminal.swipeDown());
    await ui.terminal.shows(way === "wheel" ? "line 1." : "line 4950.");
    await expect(ui.terminal.screen).not.toContainText("stub ready");
    await ui.terminal.type("q");
    await ui.terminal.shows("stub ready");
    await expect.poll(() => home.stubInput(lane)).toBe("q");
  });
}

test("a selection is copied, and only without one does Ctrl+C reach the agent", async ({ ui, hub, home, page }) => {
  const lane = await hub.addLane();
  await hub.startRun(lane, { prompt: "SH:echo chép dòng này" });
  await ui.open(lane);
  await ui.terminal.shows("stub ready");
  const { left, y } = await ui.terminal.find("ch");
  await page.mouse.move(left + 1, y);
  await page.mouse.down();
  await page.mouse.move(left + 300, y);
  await page.mouse.up();
  await page.keyboard.press("ControlOrMeta+c");
  expect(await ui.clipboard()).toBe("chép dòng này");
  await page.keyboard.press("Control+c");
  await page.keyboard.press("x");
  await expect.poll(() => home.stubInput(lane)).toBe("\x03x");
});

test("a link to a lane's port opens on another host name, with no cookie", async ({ ui, hub, model, context }) => {
  const lane = await hub.addLane();
  const link = `${model.url}/preview`;
  await context.route(/\/(preview|favicon.ico)$/, (route) => route.fulfill({ body: "A dev server" }));
  await hub.startRun(lane, { prompt: `SH:echo ${link}` });
  await ui.open(lane);
  await ui.terminal.shows("stub ready");
  const { left, right, y } = await ui.terminal.find("preview");
  await ui.page.mouse.move((left + right) / 2, y);
  await expect(ui.page.locator(".xterm-cursor-pointer")).toBeAttached();
  const opening = context.waitForEvent("page");
  await ui.page.mouse.click((left + right) / 2, y);
  const opened = await opening;
  await expect(opened).toHaveURL(link.replace("127.0.0.1", "localhost"));
  expect(await context.cookies(opened.url())).toEqual([]);
});
