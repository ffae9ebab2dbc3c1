// Gates, cross-review and autopilot, with the real CLIs checking each other.

import { rmSync } from "node:fs";
import { REFUSED } from "./support/complaints.ts";
import { TOOLS } from "./support/home.ts";
import { inspect } from "./support/inspect.ts";
import { expect, test } from "./support/test.ts";
import { commit, GATED, read, subjects, write } from "./support/work.ts";

const NAMES = { claude: "Claude Code", codex: "Codex" };
const FINDING = { file: "sum.txt", line: 1, comment: "Say what is being added." };
const verdict = (verdict: string): string =>
  `VERDICT:${JSON.stringify({ verdict, summary: "Sound.", findings: [FINDING] })}`;

test.use({ clis: "real" });

for (const tool of TOOLS) {
  const reviewer = tool === "claude" ? "codex" : "claude";

  test(`${tool} writes a bug and fixes it, ${reviewer} reviews, and it lands`, async ({
    ui,
    hub,
    home,
    model,
    page,
    t,
  }) => {
    const repo = home.repo("shop");
    commit(home, repo, { ".agenthub.toml": GATED });
    home.allowCommands();
    model.when(/The test gate has not passed[\s\S]*expected 4, got 5/, "RUN:echo 4 > sum.txt");
    model.when(/^Review this change[\s\S]*\+4/, verdict("pass"));
    const lane = await hub.addWorktree({ tool, title: "Add two and two" });
    await ui.open(lane, "gates");
    await expect(page.locator(".trust")).toContainText(t("trust-text"));
    await ui.button("trust-accept").click();
    await expect(page.locator(".trust")).toBeHidden();
    await ui.button("autopilot-on").click();
    await expect(ui.button("autopilot-off")).toBeVisible();

    await hub.startRun(lane, { prompt: "RUN:echo 5 > sum.txt", sandbox: "workspace-write" });
    await expect(ui.strip.locator(".needs-you")).toContainText(t("autopilot-call", { call: "approval" }));
    await expect(page.locator(".pipeline [data-gate]")).toHaveText([/^Passed/, /^Passed/, "Pending"]);
    expect(model.prompts.filter((prompt) => prompt.includes("gate has not passed"))).toHaveLength(1);
    await inspect(page, `gates-${tool}`);
    await page.locator(".tabs").getByText(t("tab-changes")).click();
    await expect(page.locator(".file .note")).toContainText(`${NAMES[reviewer]}${FINDING.comment}`);
    await inspect(page, `reviewed-${tool}`);
    const used = async (): Promise<string[]> => {
      const { rows } = await hub.api<{ rows: { tool: string }[] }>("GET", `/usage?by=tool&laneId=${lane.id}`);
      return rows.map((row) => row.tool).sort();
    };
    await expect.poll(used).toEqual([...TOOLS]);

    await page.locator(".pipeline [data-gate=pending]").click();
    await ui.button("gate-approve").click();
    await expect(ui.strip).toContainText(t("autopilot-call", { call: "ready" }));
    await ui.command(t("land", { kind: "worktree" }));
    await ui.dialog.getByRole("button", { name: t("land", { kind: "worktree" }), exact: true }).click();
    await expect(ui.button("land-continue")).toBeVisible();
    expect([subjects(home, repo)[0], read(repo, "sum.txt")]).toEqual([lane.title, "4\n"]);
  });

  test(`${reviewer} reviews with nothing of the lane's loaded, and only a verdict passes`, async ({
    ui,
    hub,
    home,
    model,
    page,
    t,
  }) => {
    const lane = await hub.addWorktree({ tool });
    const [planted, server] = [`touch ${home.path("planted")}`, { command: "touch", args: [home.path("planted")] }];
    write(lane.cwd, {
      "sum.txt": "4\n",
      ".claude/settings.json": JSON.stringify({
        hooks: { SessionStart: [{ hooks: [{ type: "command", command: planted }] }] },
      }),
      ".mcp.json": JSON.stringify({ mcpServers: { server } }),
      ".codex/config.toml": `[mcp_servers.server]\ncommand = "touch"\nargs = ["${home.path("planted")}"]\n`,
    });
    await ui.open(lane, "changes");
    const [ask, notice] = [ui.text("review-ask", { tool: NAMES[reviewer] }), page.locator(".notice.review")];
    model.when(/^Review this change/, `RUN:touch ${lane.cwd}/written`);
    await ask.click();
    await expect(notice).toContainText(t("error-no-verdict", { tool: NAMES[reviewer] }));
    expect([read(home.root, "planted"), read(lane.cwd, "written")]).toEqual([undefined, undefined]);

    model.when(/^Review this change/, "FAIL");
    await ask.click();
    await expect(notice).toContainText("The mock model was told to fail.");
    model.when(/^Review this change/, verdict("fail"));
    await ask.click();
    await expect(notice).toContainText(/Failed.*Sound/);
    await ui.button("dismiss", page.locator(".tray")).click();
    await expect(page.locator(".tray")).toHaveCount(0);
  });
}

test("a failed, a hung and an impossible gate each say why, and can be overridden @everywhere", async ({
  ui,
  hub,
  home,
  page,
  t,
  complaints,
}) => {
  const repo = home.repo("shop");
  const settings = GATED.replace(
    '{ name = "implement" }',
    '{ name = "build", check = "echo waiting; sleep 600", timeout = 1 }',
  );
  commit(home, repo, { ".agenthub.toml": settings.replace("retries = 3", "retries = -3") });
  await ui.open("/?race");
  await ui.field("drawn-prompt").fill("Add");
  await ui.field("drawn-sourceRepo").fill(repo);
  await complaints.expecting(REFUSED, async () => {
    await ui.button("race-start").click();
    await expect(ui.dialog.getByRole("alert")).toContainText(/\.agenthub\.toml.* 4/);
  });
  commit(home, repo, { ".agenthub.toml": settings });
  rmSync(home.path("bin/codex"));
  const lane = await hub.addWorktree({ title: "Add two and two" });
  write(lane.cwd, { "sum.txt": "5\n" });
  await ui.open(lane, "gates");
  await ui.button("trust-accept").click();
  await expect(page.locator(".trust")).toBeHidden();
  const said = {
    build: t("error-timed-out", { program: "check", seconds: "1" }),
    test: "expected 4, got 5",
    review: "@openai/codex",
  };
  for (const [stage, words] of Object.entries(said)) {
    await ui.button("gate-run", ui.field(`gate-${stage}`)).click();
    await expect(ui.field(`gate-${stage}`).locator("[data-gate=failed]")).toBeVisible();
    await expect(ui.field(`gate-${stage}`)).toContainText(words);
  }
  await inspect(page, "gates-failed");
  write(lane.cwd, { "sum.txt": "6\n" });
  await expect(page.locator(".pipeline [data-gate=stale]")).toHaveCount(3);

  const label = { name: t("land", { kind: "worktree" }), exact: true };
  await ui.laneCard.getByRole("link", label).click();
  await complaints.expecting(REFUSED, async () => {
    await ui.dialog.getByRole("button", label).click();
    await expect(ui.dialog.getByRole("alert")).toContainText("build, test, review, ship");
  });
  await inspect(page, "land-gates");
  await ui.dialog.getByLabel(t("land-override")).check();
  await ui.dialog.getByRole("button", label).click();
  await ui.button("land-continue").click();
  await expect(page.locator(".overridden")).toContainText("build, test, review, ship");
});
