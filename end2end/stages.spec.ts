// Stages that move by themselves, and a repository's own pipelines.

import { TOOLS } from "./support/home.ts";
import { BINARY } from "./support/hub.ts";
import { expect, test } from "./support/test.ts";

test.describe("with the real CLIs", () => {
  test.use({ clis: "real" });

  for (const tool of TOOLS) {
    test(`${tool}: stages are detected until the agent declares a later one`, async ({ ui, hub, home, model }) => {
      home.write("bin/npm", "#!/bin/sh\n", 0o755);
      const allowed = { permissions: { allow: ["Bash"] } };
      home.write(".claude/settings.json", JSON.stringify(allowed));
      const lane = await hub.addLane({ tool });
      const turn = async (text: string): Promise<void> => {
        await ui.send(text);
        await expect.poll(() => model.prompts.at(-1)).toBe(text);
        await hub.settled(lane);
        await ui.hasStatus("idle");
      };
      await hub.startRun(lane, {
        prompt: "EDIT",
        permissionMode: "acceptEdits",
        sandbox: "workspace-write",
        approval: "never",
      });
      await ui.open(lane);

      await expect(ui.stage).toHaveText(/Implement.*detected/);
      await turn("RUN:npm test");
      await expect(ui.stage).toHaveText(/Test.*detected/);

      await turn("MCP");
      expect(model.turns.at(-1)?.briefing).toContain("in order: plan, implement, test, review, ship.");
      await expect(ui.stage).toHaveText(/^Review\s*\d+ s$/);
      await turn("RUN:npm test -- again");
      await expect(ui.stage).toHaveText(/^Review\s*\d+ s$/);

      // Codex runs it in a login shell, which resets the PATH.
      await turn(`RUN:"${BINARY}" stage ship`);
      await expect(ui.stage).toHaveText(/^Ship\s*\d+ s$/);
      await expect(ui.page.locator(".pipeline .done .name")).toHaveText(["Implement", "Test", "Review"]);
    });
  }

  test("a read-only Codex that may never ask declares by MCP", async ({ ui, hub }) => {
    const lane = await hub.addLane({ tool: "codex" });
    await hub.startRun(lane, { prompt: "MCP", sandbox: "read-only", approval: "never" });
    await ui.open(lane);
    await expect(ui.stage).toHaveText(/^Review\s*\d+ s$/);
  });
});

test("a repository's pipeline is offered, and a mistake in it shows with its line", async ({ ui, t, hub, home }) => {
  const good = '[pipelines.docs]\nstages = [{ name = "outline" }, { name = "write" }]\n';
  const bad = `${good}\n[pipelines.broken]\nstages = oops\n`;
  const [mistake, names] = [/\.agenthub\.toml, line 5: /, ui.page.locator(".pipeline .name")];
  const repo = home.repo("shop");
  home.write("code/shop/.agenthub.toml", good);
  await ui.open("/");
  await ui.openAddLane();
  await ui.field("add-path").fill(repo);
  await ui.field("add-pipeline").selectOption("docs");
  await expect(ui.dialog).toContainText("outline → write");
  await ui.field("add-title").press("Enter");
  await expect(names).toHaveText(["outline", "write"]);

  home.write("code/shop/.agenthub.toml", bad);
  await expect(ui.page.locator(".pipeline-row .error")).toHaveText(mistake);
  await expect(names).toHaveCount(0);
  await ui.button("start").click();
  await ui.terminal.shows("stub ready");

  await ui.openAddLane();
  await ui.chooseKind("worktree");
  await ui.field("add-path").fill(repo);
  await expect(ui.dialog.locator(".error")).toHaveText(mistake);
  await ui.field("add-title").fill("Refused");
  await ui.field("add-title").press("Enter");
  await expect(ui.dialog.getByLabel(t("pipeline-label"))).toBeFocused();
  await expect(ui.dialog.locator(".error")).toHaveText(mistake);
  expect(await hub.lanes()).toHaveLength(1);
  await ui.button("cancel").click();

  home.write("code/shop/.agenthub.toml", good);
  await expect(names).toHaveText(["outline", "write"]);
});
