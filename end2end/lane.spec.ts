// A lane's header, pipeline map and run history.

import { renameSync } from "node:fs";
import { expect, test } from "./support/test.ts";

test("the path can be copied or opened in an editor, and its absence is explained", async ({ ui, hub, home }) => {
  const lane = await hub.addLane({ repo: "dự án #1" });
  await ui.open(lane);
  await ui.chooseFromLaneMenu("copy-path");
  await expect(ui.text("copied")).toBeVisible();
  expect(await ui.clipboard()).toBe(lane.cwd);
  const editorUrl = `vscode://file${home.path("code", encodeURIComponent("dự án #1"))}`;
  await expect(ui.text("open-in-editor")).toHaveAttribute("href", editorUrl);

  renameSync(lane.cwd, home.path("elsewhere"));
  await ui.reload();
  await ui.hasStatus("missing");
  await expect(ui.text("missing-text", { path: lane.cwd })).toBeVisible();
  renameSync(home.path("elsewhere"), lane.cwd);
  await ui.reload();
  await expect(ui.button("start")).toBeVisible();
});

test("the pipeline map follows clicks, the stage route and a change of pipeline", async ({ ui, hub, t }) => {
  const lane = await hub.addLane();
  const map = ui.page.getByRole("list", { name: t("pipeline-label") });
  const current = map.locator("[aria-current=step]");
  await ui.open(lane);
  await expect(map.locator(".name")).toHaveText(["Plan", "Implement", "Test", "Review", "Ship"]);
  await map.getByRole("button", { name: "Implement" }).click();
  await expect(current).toHaveText(/Implement\s*\d+ s/);

  await hub.api("POST", `/lanes/${lane.id}/stage`, { stage: "review" });
  await expect(current).toContainText("Review");
  await expect(ui.stripCard(lane.title)).toContainText("Review");
  // Test was skipped, so it isn't done.
  await expect(map.locator(".done")).toHaveText([/Implement\s*\d+ s/]);

  await ui.chooseFromLaneMenu("lane-edit");
  await ui.field("edit-pipeline").selectOption("bugfix");
  await ui.button("save").click();
  await expect(map.locator(".name").first()).toHaveText("Reproduce");
});

test("the history is paged, and an open row stays open as runs arrive", async ({ ui, hub, page }) => {
  const lane = await hub.addLane({ title: "Checkout", tool: "codex" });
  for (let number = 1; number <= 26; number++) {
    await hub.startRun(lane, { prompt: `SH:echo screen-${number}; exit` });
    await expect.poll(async () => (await hub.runs(lane))[0]?.status, { intervals: [20] }).toBe("exited");
  }
  await ui.open("/runs");
  await expect(ui.history).toHaveCount(25);
  await expect(ui.history.first().locator(".badge")).toHaveText("Codex");
  await ui.link("runs-older").click();
  await expect(ui.history).toHaveText([/screen-1;/]);
  await ui.link("runs-newest").click();
  await expect(ui.history).toHaveCount(25);

  const openScreen = ui.history.locator("[open] .screen");
  await ui.history.first().locator("summary").click();
  await expect(openScreen).toHaveText("screen-26");
  await hub.startRun(lane, { prompt: "The newest" });
  await expect(ui.history.first()).toContainText("The newest");
  await expect(openScreen).toHaveText("screen-26");

  await page
    .locator(".active-runs")
    .getByRole("link", { name: /Checkout.*Codex/ })
    .click();
  await ui.terminal.shows("stub ready");
});
