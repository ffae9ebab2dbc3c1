// A race of the two real CLIs, and a hand-off each way.

import { TOOLS } from "./support/home.ts";
import { inspect } from "./support/inspect.ts";
import { expect, test } from "./support/test.ts";
import { commit, read, write } from "./support/work.ts";

test.use({ clis: "real" });

test("both tools race, and the loser comes back from the trash @everywhere", async ({ ui, hub, home, page, t }) => {
  const repo = home.repo("shop");
  commit(home, repo, {
    ".agenthub.toml": '[pipelines.default]\nstages = [{ name = "test", check = "grep hello hello.txt" }]\n',
  });
  const own = await hub.addLane();
  const { digest } = await hub.api<{ digest: string }>("GET", `/lanes/${own.id}/trust`);
  await hub.api("POST", `/lanes/${own.id}/trust`, { digest });
  await ui.open("/");
  await ui.openAddLane();
  await ui.link("race-title", ui.dialog).click();
  await ui.field("drawn-prompt").fill("EDIT");
  await ui.field("drawn-title").fill("Say hello");
  await ui.field("drawn-contenders\\.1\\.effort").selectOption("high");
  await ui.dialog.getByLabel(t("race-autopilot")).check();
  await inspect(page, "race-dialog");
  await ui.button("race-start").click();

  const columns = page.locator(".rivals > section");
  await expect(columns.getByRole("heading")).toHaveText(["1: Claude Code", "2: Codex high"]);
  await expect(columns.locator("[data-gate=passed]")).toHaveCount(2);
  await expect(columns.locator("ins")).toHaveText(["hello", "hello"]);
  await expect(columns.locator("dd:last-child")).not.toContainText(["—"]);
  await inspect(page, "race");
  await ui.link("race-pick", columns.last()).click();
  await ui.dialog.getByRole("button", { name: t("land", { kind: "worktree" }), exact: true }).click();
  await expect(ui.button("land-continue")).toBeVisible();
  expect((await hub.lanes()).map(({ title }) => title)).toEqual(["shop", "Say hello (2: Codex high)"]);
  expect(read(repo, "hello.txt")).toBe("hello\n");
  const { lane } = await hub.api<{ lane: { cwd: string } }>("POST", `/trash/${own.id + 1}/restore`, {});
  expect(read(lane.cwd, "hello.txt")).toBe("hello\n");
});

for (const tool of TOOLS) {
  const other = tool === "claude" ? "Codex" : "Claude Code";

  test(`${tool} at its limit continues later, or hands off to ${other}`, async ({ ui, hub, home, model, page, t }) => {
    const lane = await hub.addWorktree({ tool, title: "Greet" });
    commit(home, lane.cwd, { "done.txt": "committed\n" });
    write(lane.cwd, { "README.md": "pending\n" });
    await hub.startRun(lane, { prompt: "EDIT", permissionMode: "acceptEdits", sandbox: "workspace-write" });
    await hub.settled(lane);
    await ui.open(lane);
    await ui.send("LIMIT");
    await ui.hasStatus("limited");
    await inspect(page, `ways-on-${tool}`);
    model.when(/continue where you left off/, "LIMIT");
    await ui.link("later").click();
    await inspect(page, `later-${tool}`);
    await ui.field("drawn-minutes").fill("0");
    await page.keyboard.press("Enter");
    await expect.poll(() => model.prompts.at(-1)).toContain("continue where you left off");
    await hub.settled(lane);

    await ui.laneCard.getByRole("link", { name: t("handoff", { tool: other }) }).click();
    await expect(ui.field("drawn-brief")).toHaveValue(
      /## The task\nEDIT[\s\S]*mock model is done[\s\S]*hello.txt \(added/,
    );
    await inspect(page, `handoff-${tool}`);
    await ui.field("drawn-brief").fill(`${await ui.field("drawn-brief").inputValue()}\nHãy làm tiếp.`);
    await ui.button("handoff-start").click();
    await expect(ui.laneCard).toContainText(t("handoff-from", { title: "Greet" }));
    await expect.poll(() => model.prompts.at(-1)).toMatch(/^You are taking this work over[\s\S]*Hãy làm tiếp.$/);
    const { cwd = "" } = (await hub.lanes()).at(-1) ?? {};
    const state = (directory: string): string[] =>
      [["status", "--short"], ["rev-parse", "HEAD"], ["diff"]].map((args) => home.run("git", "-C", directory, ...args));
    expect(state(cwd)).toEqual(state(lane.cwd));
    await expect(page.locator(".tabs .counts")).toHaveText("+3 −1");
  });
}
