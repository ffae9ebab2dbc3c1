// Removing a lane, and the trash.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/test.ts";

test("removing an adopted directory's lane stops its agent and leaves its files", async ({ ui, hub }) => {
  const lane = await hub.addLane();
  await hub.startRun(lane);
  await ui.open(lane);
  await ui.terminal.shows("stub ready");
  await ui.chooseFromLaneMenu("lane-remove");
  await expect(ui.text("remove-stops")).toBeVisible();
  await ui.button("remove-confirm").click();
  await expect(ui.text("welcome-title")).toBeVisible();
  expect(existsSync(join(lane.cwd, "README.md"))).toBe(true);
  expect(await hub.runs(lane)).toMatchObject([{ status: "stopped" }]);
});

test("unsaved work is listed, trashed, restored, and deleted only when asked @vi", async ({ ui, hub, t }) => {
  const lane = await hub.addWorktree({ title: "Spike" });
  const notes = join(lane.cwd, "ghi chú.txt");
  await ui.open(lane);
  await ui.chooseFromLaneMenu("lane-remove");
  await expect(ui.dialog.getByRole("checkbox")).not.toBeChecked();
  // Work that appears after the dialog has looked must be shown before it is removed.
  writeFileSync(notes, "keep me");
  await ui.button("remove-confirm").click();
  await expect(ui.dialog.getByRole("listitem")).toHaveText([/ghi chú\.txt/]);
  await ui.button("remove-anyway").click();
  await expect(ui.text("removed", { trashed: "true" })).toBeVisible();
  expect(existsSync(notes)).toBe(false);

  await ui.goTo("trash-title");
  await expect(ui.page.locator(".trash-entry")).toHaveText(/Spike.*\d kB/);
  await ui.button("trash-restore").click();
  await expect(ui.laneCard).toContainText("Spike");
  expect(readFileSync(notes, "utf8")).toBe("keep me");

  await ui.goTo("trash-title");
  await expect(ui.text("trash-none")).toBeVisible();
  await hub.api("DELETE", `/lanes/${lane.id}?force=true`);
  await ui.button("trash-delete").click();
  await ui.button("cancel").click();
  await ui.button("trash-empty").click();
  await expect(ui.dialog).toContainText(t("trash-confirm-text"));
  await ui.button("trash-confirm").click();
  await expect(ui.text("trash-none")).toBeVisible();
  await expect(ui.dialog).toBeHidden();
});
