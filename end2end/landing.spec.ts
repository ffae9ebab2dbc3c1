// Getting a worktree ready, and getting its work back into the base.

import { chmodSync } from "node:fs";
import { join } from "node:path";
import { REFUSED } from "./support/complaints.ts";
import { TOOLS } from "./support/home.ts";
import { inspect } from "./support/inspect.ts";
import { expect, test } from "./support/test.ts";
import { commit, read, subjects, write } from "./support/work.ts";

test("a collision is forecast, and the first lane lands and goes on @everywhere", async ({
  ui,
  hub,
  home,
  page,
  t,
}) => {
  const repo = home.repo("shop");
  const lane = await hub.addWorktree({ title: "Sửa </textarea> & đăng nhập" });
  const other = await hub.addWorktree({ title: "Split the order service" });
  await ui.open(lane, "changes");
  write(lane.cwd, { "README.md": "# one\n" });
  write(other.cwd, { "README.md": "# two\n" });
  await expect(ui.text("conflict-lane", { title: other.title, paths: "README.md" })).toBeVisible();
  await expect(ui.strip.locator(".conflict")).toHaveCount(2);
  await inspect(page, "forecast");

  const land = t("land", { kind: "worktree" });
  await ui.laneCard.getByRole("link", { name: land, exact: true }).click();
  await expect(ui.field("drawn-message")).toHaveValue(lane.title);
  await ui.field("drawn-message").fill("Name the shop");
  await inspect(page, "land");
  await ui.field("drawn-message").press("Control+Enter");
  await expect(ui.dialog).toHaveAccessibleName(t("land-done", { base: "main" }));
  await expect(ui.dialog).toContainText(home.run("git", "-C", repo, "rev-parse", "main"));
  expect([subjects(home, repo), read(repo, "README.md")]).toEqual([["Name the shop", "Begin"], "# one\n"]);
  await inspect(page, "landed");
  await ui.button("land-continue").click();
  await expect(ui.text("changes-none", { since: "base" })).toBeVisible();

  write(lane.cwd, { "more.txt": "more\n" });
  await expect(page.locator(".file summary code")).toHaveText(["more.txt"]);
  await ui.laneCard.getByRole("link", { name: land, exact: true }).click();
  await ui.dialog.getByRole("radio", { name: t("land-strategy", { strategy: "merge" }) }).check();
  await ui.dialog.getByRole("button", { name: land, exact: true }).click();
  await ui.link("land-remove").click();
  await ui.button("remove-confirm", ui.dialog).click();
  await expect.poll(async () => (await hub.lanes()).length).toBe(1);
  expect(home.run("git", "-C", repo, "log", "-1", "--format=%p").split(" ")).toHaveLength(2);
});

test("a refusal keeps the message, and changed hooks run only once confirmed", async ({
  ui,
  hub,
  home,
  t,
  complaints,
}) => {
  const repo = home.repo("shop");
  home.run("git", "-C", repo, "config", "core.hooksPath", "hooks");
  const lane = await hub.addWorktree();
  write(lane.cwd, { "hooks/pre-commit": '#!/bin/sh\ntouch "$HOME/hooked"\n' });
  chmodSync(join(lane.cwd, "hooks/pre-commit"), 0o755);
  await ui.open(`/lanes/${lane.id}?land`);
  await ui.field("drawn-message").fill("Add a hook");
  const land = ui.dialog.getByRole("button", { name: t("land", { kind: "worktree" }), exact: true });
  await complaints.expecting(REFUSED, async () => {
    await land.click();
    await expect(ui.dialog.getByRole("alert")).toContainText("hooks/pre-commit");
  });
  expect(read(home.root, "hooked")).toBeUndefined();
  await ui.dialog.getByLabel(t("land-confirm-hooks")).check();
  await land.click();
  await expect(ui.button("land-continue")).toBeFocused();
  expect([subjects(home, repo)[0], read(home.root, "hooked")]).toEqual(["Add a hook", ""]);
});

test("a lane is updated and pushed as a pull request, and a repo lane commits", async ({ ui, hub, home, t }) => {
  const [repo, remote, address] = [home.repo("shop"), home.path("remote.git"), "https://example.com/shop/pull/7"];
  home.run("git", "init", "--bare", remote);
  home.run("git", "-C", repo, "remote", "add", "origin", remote);
  home.write("bin/gh", `#!/bin/sh\necho ${address}\n`, 0o755);
  const lane = await hub.addWorktree({ title: "fix" });
  write(lane.cwd, { "fix.txt": "fixed\n" });
  commit(home, repo, { "news.txt": "news\n" });
  await ui.open(lane, "changes");
  await ui.button("update-from-base").click();
  await expect.poll(() => read(lane.cwd, "news.txt")).toBe("news\n");
  await ui.command(t("land", { kind: "worktree" }));
  await ui.button("land-push").click();
  await expect(ui.dialog.getByRole("link", { name: address })).toHaveAttribute("href", address);
  expect(home.run("git", "-C", remote, "show", "fix:fix.txt")).toBe("fixed");

  write(repo, { "own.txt": "own\n" });
  await ui.open(await hub.addLane({ title: "In place" }));
  const label = { name: t("land", { kind: "repo" }), exact: true };
  await ui.laneCard.getByRole("link", label).click();
  await ui.dialog.getByRole("button", label).click();
  await expect(ui.dialog).toBeHidden();
  expect(subjects(home, repo)[0]).toBe("In place");
});

test("a setup command waits to be trusted, then runs before the agent @everywhere", async ({
  ui,
  hub,
  home,
  page,
  t,
}) => {
  const repo = home.repo("shop");
  commit(home, repo, { ".agenthub.toml": 'setup = "echo installing on $PORT; cat ~/go"\n' });
  home.run("git", "-C", repo, "branch", "earlier");
  home.run("mkfifo", "go");
  await ui.open("/");
  await ui.openAddLane();
  await ui.chooseKind("worktree");
  await ui.field("add-path").fill(repo);
  await ui.field("add-from").fill("earlier");
  await ui.field("add-prompt").fill("Go on");
  await inspect(page, "add-from-branch");
  await ui.button("add-and-start").click();
  await expect(page.locator(".trust pre")).toContainText("echo installing");
  await expect(ui.field("run-prompt")).toHaveValue("Go on");
  await ui.button("trust-accept").scrollIntoViewIfNeeded();
  await inspect(page, "trust");
  await ui.button("trust-accept").click();
  await expect(page.getByLabel(t("setup-first"))).toBeChecked();
  await ui.button("start").click();
  await ui.hasStatus("setup");
  await ui.terminal.shows(/installing on \d{5}/);
  home.write("go", "\n");
  await ui.terminal.shows("stub ready");
  expect((await hub.lanes()).map(({ branch }) => branch)).toEqual(["earlier"]);
});

test.describe("with the real CLIs", () => {
  test.use({ clis: "real" });

  for (const tool of TOOLS) {
    test(`${tool} resolves a conflict, and the lane then lands`, async ({ ui, hub, home, model, t, complaints }) => {
      const [repo, lane] = [home.repo("shop"), await hub.addWorktree({ tool, title: "Rename" })];
      write(lane.cwd, { "README.md": "# lane\n" });
      commit(home, repo, { "README.md": "# base\n" });
      home.allowCommands();
      await hub.startRun(lane, { sandbox: "workspace-write" });
      await hub.settled(lane);
      model.when(/these files conflict:\n- README.md/, "RUN:echo both > README.md");
      await ui.open(`/lanes/${lane.id}/changes?land`);
      const land = { name: t("land", { kind: "worktree" }), exact: true };
      await complaints.expecting(REFUSED, async () => {
        await ui.dialog.getByRole("button", land).click();
        await expect(ui.dialog.getByRole("alert")).toContainText("README.md");
      });
      await inspect(ui.page, "land-conflict");
      await ui.button("update-resolve", ui.dialog).click();
      await expect.poll(() => subjects(home, lane.cwd)[0]).toBe("Merge main into rename");
      await ui.laneCard.getByRole("link", land).click();
      await ui.dialog.getByRole("button", land).click();
      await expect(ui.button("land-continue")).toBeVisible();
      expect(read(repo, "README.md")).toBe("both\n");
    });
  }
});
