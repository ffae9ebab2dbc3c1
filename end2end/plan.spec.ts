// What the page shows and asks before anything is landed, resolved or restored.

import { chmodSync } from "node:fs";
import { join } from "node:path";
import { REFUSED } from "./support/complaints.ts";
import { inspect } from "./support/inspect.ts";
import { expect, test } from "./support/test.ts";
import { commit, read, subjects, write } from "./support/work.ts";

test("the Land dialog says what goes and what stays, and asks about a large file @everywhere", async ({
  ui,
  hub,
  home,
  page,
  t,
}) => {
  const repo = home.repo("shop");
  home.run("git", "clone", "--bare", repo, "remote.git");
  home.run("git", "-C", repo, "remote", "add", "--fetch", "origin", home.path("remote.git"));
  commit(home, repo, { "unpushed.txt": "mine\n" });
  const lane = await hub.addWorktree({ title: "Import the catalogue" });
  write(lane.cwd, { "import.py": "print()\n", "data/catalogue.sqlite": Buffer.alloc(10_000_001) });
  home.run("git", "-C", lane.cwd, "init", "vendor/parser");

  await ui.open(`/lanes/${lane.id}/changes?land`);
  await ui.dialog.locator("summary").click();
  for (const name of ["import.py", "data/catalogue.sqlite", "vendor/parser/"]) {
    await expect(ui.dialog.getByText(name, { exact: true })).toBeVisible();
  }
  await expect(ui.dialog).toContainText(t("plan-push-more", { remote: "origin", count: 1 }));
  await inspect(page, "land-plan");

  const land = ui.dialog.getByRole("button", { name: t("land", { kind: "worktree" }), exact: true });
  await land.click();
  const leave = ui.dialog.getByRole("radio", { name: t("plan-large-choice", { choice: "leave" }) });
  await expect(ui.dialog.locator("input:invalid")).toHaveCount(2);
  await leave.check();
  await land.click();
  await expect(ui.button("land-continue")).toBeVisible();
  expect([read(repo, "import.py"), read(repo, "data/catalogue.sqlite")]).toEqual(["print()\n", undefined]);
});

test("a conflict without markers waits for a side to be chosen @everywhere", async ({ ui, hub, home, page, t }) => {
  const repo = home.repo("shop");
  const lane = await hub.addWorktree({ title: "New logo" });
  commit(home, lane.cwd, { "logo.bin": "\0the lane's" });
  commit(home, repo, { "logo.bin": "\0the base's" });
  expect(() => home.run("git", "-C", lane.cwd, "merge", "main")).toThrow();

  await ui.open(lane, "changes");
  await expect(ui.text("conflict-unresolved", { path: "logo.bin" })).toBeVisible();
  await inspect(page, "unresolved");
  await page.getByRole("button", { name: t("conflict-side", { side: "base", kind: "worktree" }) }).click();
  await expect(ui.text("conflict-unresolved", { path: "logo.bin" })).toBeHidden();
  expect(read(lane.cwd, "logo.bin")).toBe("\0the base's");
});

test("a restore asks first when the checkout has moved on @everywhere", async ({ ui, hub, home, page }) => {
  const repo = home.repo("shop");
  const lane = await hub.addLane({ title: "In place" });
  await hub.startRun(lane, { prompt: "Go" });
  await ui.open(lane, "checkpoints");
  await ui.button("stop", ui.laneCard).click();
  await expect(page.locator(".checkpoints li")).toHaveCount(2);
  commit(home, repo, { "later.txt": "mine\n" });

  await ui.link("checkpoint-restore-ask").last().click();
  await expect(ui.dialog).toContainText("later.txt");
  await inspect(page, "restore-moved-on");
  await ui.button("checkpoint-restore", ui.dialog).click();
  await expect.poll(() => read(repo, "later.txt")).toBeUndefined();
  expect(subjects(home, repo)[0]).toBe("Change");
});

test("a landing whose hook hangs is cancelled, and a lane whose base has gone gets another", async ({
  ui,
  hub,
  home,
  page,
  t,
  complaints,
}) => {
  const repo = home.repo("shop");
  home.run("git", "-C", repo, "branch", "release");
  const lane = await hub.addWorktree({ title: "Fix the form", base: "release" });
  write(lane.cwd, { "fix.txt": "fixed\n" });
  home.run("git", "-C", repo, "branch", "--delete", "release");
  await ui.open(`/lanes/${lane.id}/changes?land`);
  await expect(ui.dialog).toContainText(t("error-base-gone", { base: "release" }));
  await ui.link("land-change-base").click();
  await ui.field("edit-base").fill("main");
  await ui.button("save", ui.dialog).click();
  await expect(ui.laneCard).toContainText("fix-the-form → main");

  home.run("mkfifo", "never");
  write(repo, { ".git/hooks/pre-commit": "#!/bin/sh\ncat ~/never\n" });
  chmodSync(join(repo, ".git/hooks/pre-commit"), 0o755);
  const land = { name: t("land", { kind: "worktree" }), exact: true };
  await ui.laneCard.getByRole("link", land).click();
  await complaints.expecting(REFUSED, async () => {
    await ui.dialog.getByRole("button", land).click();
    await ui.button("close", ui.dialog).click();
    const cancel = ui.button("cancel");
    await expect(cancel).toBeVisible();
    await inspect(page, "landing-under-way");
    await cancel.click();
    await expect(page.getByText(t("error-cancelled"))).toBeVisible();
  });
  expect(subjects(home, repo)).toEqual(["Begin"]);
});
