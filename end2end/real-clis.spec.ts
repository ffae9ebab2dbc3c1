// What only the real claude and codex can confirm: their lists, their sessions, and how they take prompts and keys.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { TOOLS } from "./support/home.ts";
import type { Lane } from "./support/hub.ts";
import { REPLY } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real" });

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

for (const tool of TOOLS) {
  test.describe(tool, () => {
    test("a listed model and effort reach the API, and Resume goes on after Stop", async ({ ui, hub, model }) => {
      const lane = await hub.addLane({ tool });
      await ui.open(lane);
      await ui.field("run-model").click();
      const listed = tool === "claude" ? "opus" : "gpt-";
      await ui
        .suggestions("run-model")
        .filter({ hasText: new RegExp(`^${listed}`) })
        .first()
        .click();
      // AgentHub's own levels end at xhigh.
      await ui.field("run-effort").selectOption("max");
      await ui.field("run-prompt").fill("Remember the word quince");
      await ui.button("start").click();
      await ui.terminal.shows(REPLY);
      expect(model.turns[0]).toMatchObject({ model: expect.stringContaining(listed), effort: "max" });
      await expect.poll(async () => (await hub.runs(lane))[0]?.session_id).toMatch(UUID);

      await ui.button("stop").click();
      await ui.button("resume").click();
      await ui.terminal.shows(REPLY);
      await ui.terminal.type("one");
      await ui.page.keyboard.press("Shift+Enter");
      await ui.page.keyboard.type("two");
      await ui.terminal.shows(/one\s*two/);
      // Codex takes an Enter in a burst of typing for part of a paste. An arrow key ends the burst.
      await ui.page.keyboard.press("ArrowRight");
      await ui.page.keyboard.press("Enter");
      await expect.poll(() => model.prompts.at(-1)).toBe("one\ntwo");
      expect(model.turns.at(-1)?.history).toContain("Remember the word quince");

      const [first] = (await hub.runs(lane)).slice(-1);
      await expect.poll(() => hub.runs(lane)).toMatchObject([{ session_id: first?.session_id }, { status: "stopped" }]);
      await ui.chooseTab("runs-title");
      await expect(ui.history.last()).toContainText(String(first?.session_id));
    });

    test("a prompt is only ever text, and a long one arrives whole", async ({ ui, hub, model }) => {
      const lane = await hub.addLane({ tool });
      const line = `Dòng "này" có 'dấu' và $HOME; ${"dài ".repeat(200)}\n`;
      const lines = line.repeat(Math.floor(119_999 / Buffer.byteLength(line)));
      const long = lines + ";".repeat(120_000 - Buffer.byteLength(lines));
      await ui.open(lane);
      for (const prompt of ["--help", "- [ ] x", "mcp", "!touch x", long]) {
        await ui.field("run-prompt").fill(prompt);
        await ui.button("start").click();
        await expect.poll(() => model.prompts.at(-1) === prompt, prompt.slice(0, 20)).toBe(true);
        await ui.button("stop").click();
      }
      expect(existsSync(join(lane.cwd, "x"))).toBe(false);
    });

    test("it starts in a subdirectory of its worktree, and may write to the rest", async ({ hub, home }) => {
      const repo = home.repo("shop");
      home.write("code/shop/apps/web/index.html", "hello\n");
      home.run("git", "-C", repo, "add", ".");
      home.run("git", "-C", repo, "commit", "--message=Add the web app");
      const request = { sourceRepo: join(repo, "apps/web"), tool };
      const { lane } = await hub.api<{ lane: Lane }>("POST", "/lanes/worktree", request);
      const safe = { permissionMode: "acceptEdits", sandbox: "workspace-write", approval: "on-request" };
      await hub.startRun(lane, { ...safe, prompt: "RUN:touch ../../at-the-top" });
      await expect.poll(() => existsSync(join(lane.cwd, "at-the-top"))).toBe(true);
    });

    test("the wheel scrolls the CLI's own history", async ({ ui, hub }) => {
      const lane = await hub.addLane({ tool });
      await hub.startRun(lane, { prompt: "LINES:80" });
      await ui.open(lane);
      await ui.terminal.shows("row 80.");
      await expect(ui.terminal.screen).not.toContainText("row 1.");
      await ui.terminal.wheel(-5000);
      await ui.terminal.shows("row 1.");
    });
  });
}

test("Resume all brings back both conversations after a reboot", async ({ ui, hub, tmux, outage }) => {
  const lanes = [await hub.addLane({ repo: "web" }), await hub.addLane({ repo: "api", tool: "codex" })];
  await ui.open("/");
  for (const lane of lanes) {
    await hub.startRun(lane, { prompt: `Work on ${lane.title}` });
    await ui.chooseLane(lane.title);
    await ui.terminal.shows(REPLY);
  }
  const sessions = async () => (await hub.lanes()).map((lane) => lane.session_id);
  await expect.poll(sessions).toEqual([expect.stringMatching(UUID), expect.stringMatching(UUID)]);
  const before = await sessions();

  await ui.goTo("nav-workspace");
  await outage(() => tmux.kill());
  await expect(ui.text("lost-runs", { count: 2 })).toBeVisible();
  await ui.button("resume-all").click();
  for (const lane of lanes) {
    await ui.chooseLane(lane.title);
    await ui.terminal.shows(`Work on ${lane.title}`);
    expect(await hub.runs(lane)).toMatchObject([{ status: "running" }, { status: "lost" }]);
  }
  await expect(ui.button("resume-all")).toBeHidden();
  expect(await sessions()).toEqual(before);
});
