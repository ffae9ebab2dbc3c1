// A lane's status through everything that the real CLIs do.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TOOLS } from "./support/home.ts";
import { FAILURE, REPLY, SUBTASK } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real" });
const ASKING = { permissionMode: "manual", sandbox: "workspace-write", approval: "on-request" };

for (const tool of TOOLS) {
  test(`${tool}: the status holds through Esc, an error, /compact, /clear and a crash`, async ({ ui, hub, tmux }) => {
    const lane = await hub.addLane({ tool });
    await hub.startRun(lane, { prompt: "SLOW", ...ASKING });
    await ui.open(lane);
    await ui.hasStatus("working");
    await ui.terminal.shows("Still going.");
    await ui.button("interrupt").click();
    await ui.hasStatus("idle");

    await ui.send("FAIL");
    await ui.hasStatus("failed");
    await ui.terminal.shows(FAILURE);
    await ui.send("Hello");
    await ui.terminal.shows(REPLY);
    await ui.hasStatus("idle");

    await ui.send("/compact");
    await ui.terminal.shows(/compacted/i);
    await ui.hasStatus("idle");
    const { session_id: first } = await hub.lane(lane);
    await ui.send("/clear");
    await ui.send("RUN:sleep 600");
    await expect(ui.stripCard("shop")).toContainText("sleep 600");
    await ui.hasStatus("working");
    expect((await hub.lane(lane)).session_id).not.toBe(first);
    await expect(ui.queue).toHaveCount(0);

    for (const pid of tmux.agentPids(lane)) process.kill(pid, "SIGKILL");
    await ui.hasStatus("failed");
    await expect(ui.text("run-failed", { code: 137 }).first()).toBeVisible();
  });

  test(`${tool}: a turn that ends while the server is down is unread`, async ({ ui, hub, model, tmux, outage }) => {
    const lane = await hub.addLane({ tool });
    await hub.startRun(lane, { prompt: "SLOW", ...ASKING });
    await expect.poll(() => tmux.screen(lane)).toContain("Still going.");
    await ui.open("/");
    await outage();
    expect((await hub.lane(lane)).status).toBe("working");
    await outage(async () => {
      model.finish();
      await expect.poll(() => tmux.screen(lane)).toContain(REPLY);
    });
    expect(tmux.screen(lane)).not.toMatch(/error/i);

    const needsYou = ui.strip.locator(".needs-you");
    await expect(needsYou.locator(".last-message")).toContainText(REPLY);
    await expect(ui.page).toHaveTitle(/^\(1\)/);
    await ui.page.keyboard.press("Alt+n");
    await ui.hasStatus("idle");
    await expect(needsYou).toHaveCount(0);
    await outage();
    await expect(needsYou).toHaveCount(0);
  });

  test(`${tool}: a subagent shows while it works, and leaves the lane in its own session`, async ({
    ui,
    hub,
    model,
  }) => {
    const lane = await hub.addLane({ tool });
    await hub.startRun(lane, { prompt: "Hello", ...ASKING });
    await ui.open(lane);
    await ui.terminal.shows(REPLY);
    await ui.hasStatus("idle");
    const { session_id } = await hub.lane(lane);
    await ui.send("AGENT");
    await expect.poll(() => model.prompts).toContain(SUBTASK);
    await ui.terminal.shows(new RegExp(`${REPLY}.*${REPLY}`, "s"));
    await expect(ui.stripCard("shop")).toContainText("Idle · 1 in background");
    await ui.send("Meanwhile");
    await expect.poll(() => model.prompts).toContain("Meanwhile");
    await expect(ui.queue).toHaveCount(0);
    await expect(ui.stripCard("shop")).toContainText("Idle · 1 in background");
    model.finish();
    await expect(ui.stripCard("shop")).toContainText(/Idle(?!.*in background)/);
    await expect.poll(() => hub.lane(lane)).toMatchObject({ status: "idle", background: 0, queue: [], session_id });
    expect(model.prompts.filter((prompt) => prompt.includes("Meanwhile"))).toEqual(["Meanwhile"]);
  });

  test(`${tool}: folder trust needs the user, and holds a message back`, async ({ ui, hub, home, model }) => {
    home.write("new/file", "");
    home.run("git", "init", home.path("new"));
    const { lane } = await hub.api<{ lane: never }>("POST", "/lanes/ensure", { cwd: home.path("new"), tool });
    await hub.startRun(lane, ASKING);
    await ui.open(lane);
    await ui.hasStatus("needs_you");
    await ui.send("Hello");
    await expect(ui.request("new")).toContainText("Trust this folder?");
    await expect(ui.button("request-allow")).toHaveCount(0);
    await expect(ui.queue).toHaveCount(1);
    await ui.request("new").getByRole("button", { name: /trust/i }).click();
    await ui.terminal.shows(REPLY);
    expect(model.prompts).toEqual(["Hello"]);
  });
}

test("Codex's sign-in screen needs the user", async ({ ui, hub, home }) => {
  const lane = await hub.addLane({ tool: "codex" });
  home.write(".codex/config.toml", "check_for_update_on_startup = false\nanalytics.enabled = false\n");
  await hub.startRun(lane);
  await ui.open(lane);
  await ui.hasStatus("needs_you");
  await expect(ui.request("shop")).toContainText("Sign in");
});

test("Claude's API key dialog needs the user, and holds a message back", async ({ ui, hub, home, model }) => {
  const lane = await hub.addLane();
  const settings = JSON.parse(readFileSync(home.path(".claude/.claude.json"), "utf8"));
  home.write(".claude/.claude.json", JSON.stringify({ ...settings, customApiKeyResponses: undefined }));
  await hub.startRun(lane);
  await ui.open(lane);
  await ui.hasStatus("needs_you");
  await ui.send("Hello");
  await expect(ui.request("shop")).toContainText("API key");
  await expect(ui.button("request-allow")).toHaveCount(0);
  await expect(ui.queue).toHaveCount(1);
  await ui.request("shop").getByRole("button", { name: "Yes" }).click();
  await ui.terminal.shows(REPLY);
  await ui.hasStatus("idle");
  expect(model.prompts).toEqual(["Hello"]);
});

test("a command that outlasts Codex's turn is counted until it ends", async ({ ui, hub }) => {
  const lane = await hub.addLane({ tool: "codex" });
  const card = ui.stripCard("shop");
  await hub.startRun(lane, { prompt: "RUN:until [ -e enough ]; do sleep 0.2; done", ...ASKING });
  await ui.open(lane);
  await expect(card).toContainText("Running until");
  // Codex waits 10 s for a command, and then goes on without it.
  await expect(card).toContainText("Idle · 1 in background");
  writeFileSync(join(lane.cwd, "enough"), "");
  await expect(card).not.toContainText("in background");
  await ui.hasStatus("idle");
});

test("Claude is idle beside a background shell, and takes a message", async ({ ui, hub, model }) => {
  const lane = await hub.addLane();
  const card = ui.stripCard("shop");
  await hub.startRun(lane, { prompt: "BG:sleep 600", ...ASKING });
  await ui.open(lane);
  await expect(card).toContainText("Idle · 1 in background");
  await ui.send("Meanwhile");
  await expect.poll(() => model.prompts).toEqual(["BG:sleep 600", "Meanwhile"]);
  await expect(ui.queue).toHaveCount(0);
  await expect(card).toContainText("Idle · 1 in background");
});
