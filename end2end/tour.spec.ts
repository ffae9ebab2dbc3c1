// Every view and state, with awkward content: each is accessible, and none overflows sideways.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "@playwright/test";
import { drop, picture } from "./support/files.ts";
import { inspect } from "./support/inspect.ts";
import { expect, test } from "./support/test.ts";
import { ClaudeTranscript, CodexTranscript } from "./support/transcripts.ts";

const LONG_TITLE = "Sửa lỗi đăng nhập khi phiên làm việc hết hạn giữa lúc khách đang thanh toán đơn hàng";
const MARKDOWN = `## The cause

The **session** expires in \`refresh()\`, as [the guide](https://example.com/guide) says.

1. Renew the token
2. Retry the order

| File | Change |
|---|---|
| ${"src/checkout/".repeat(6)}login.ts | Renews it |

\`\`\`ts
const token = await renew(${"argument, ".repeat(15)});
\`\`\`

> Not tested on a phone.`;

test.use({ clis: "none" });

test("every view is accessible and fits @everywhere", async ({ ui, hub, home, tmux, page, outage }) => {
  const see = async (view: string, sign = page.locator("body")): Promise<void> => {
    await expect(sign).toBeVisible();
    await inspect(page, view);
  };

  await page.goto("/signin");
  await see("sign-in", ui.text("sign-in-title"));
  await ui.open("/");
  await see("welcome");
  await ui.goTo("runs-title");
  await see("runs-empty", ui.text("runs-none"));
  await ui.goTo("overview-title");
  await see("overview-empty", page.locator(".overview .hint"));
  await ui.chooseFromBrowserMenu("alerts-title");
  await see("notifications");
  await page.keyboard.press("Escape");
  await ui.chooseFromBrowserMenu("invite-title");
  await see("invite-no-address", ui.dialog.locator(".error"));
  await page.keyboard.press("Escape");
  home.write(".agenthub/config.toml", 'origins = ["https://a-workstation-with-a-long-name.example.com"]');
  await ui.chooseFromBrowserMenu("invite-title");
  await see("invite", ui.dialog.locator(".qr"));
  await page.keyboard.press("Escape");
  await ui.openAddLane();
  await ui.chooseKind("worktree");
  await ui.field("add-path").fill(`/${"no-such-directory/".repeat(6)}`);
  await ui.field("add-path").press("Enter");
  await expect(ui.text("tool-missing", { tool: "Claude Code" })).toBeVisible();
  await see("add-lane", ui.dialog.locator(".error"));
  await ui.button("cancel").click();

  home.install("stub");
  const busy = await hub.addWorktree({ title: LONG_TITLE, tool: "codex" });
  const failed = await hub.addLane({ title: "Rate-limit the search API" });
  const gone = await hub.addLane({ repo: "storefront", title: "Dark mode" });
  await hub.startRun(failed, { prompt: "SH:seq -s ' ' 70; echo Out of credit; exit 2", model: "opus", effort: "high" });
  await hub.startRun(busy, { prompt: LONG_TITLE, model: "a-model-with-a-long-name", effort: "xhigh" });
  for (const stage of ["plan", "implement"]) await hub.api("POST", `/lanes/${busy.id}/stage`, { stage });
  await ui.goTo("nav-workspace");
  await see("workspace", ui.stripCard(gone.title));

  await ui.chooseLane(failed.title);
  await ui.field("run-permission").selectOption("bypassPermissions");
  await see("failed", page.locator(".last-run .screen"));
  await ui.chooseFromLaneMenu("lane-edit");
  await see("edit", ui.dialog);
  await ui.button("cancel").click();
  home.write("code/shop/.agenthub.toml", "[pipelines.docs]\nstages = oops\n");
  await see("pipeline-mistake", page.locator(".pipeline-row .error"));
  await ui.chooseFromLaneMenu("lane-edit");
  await see("edit-pipeline-mistake", ui.dialog.locator(".error"));
  await ui.button("cancel").click();
  rmSync(home.path("code/shop/.agenthub.toml"));
  await ui.goTo("runs-title");
  await ui.history.last().locator("summary").click();
  await see("runs", ui.history.locator(".screen"));

  await ui.goTo("overview-title");
  await see("overview", page.locator(".tile").getByText("stub ready"));
  await ui.button("palette-title").click();
  await page.keyboard.type("s");
  await see("palette", ui.dialog.getByRole("listbox"));
  await page.keyboard.press("Escape");

  await ui.chooseLane(busy.title);
  await ui.terminal.shows("stub ready");
  await drop(ui.composer, await picture(page, 200));
  await ui.button("image-remove").waitFor();
  await ui.send(LONG_TITLE);
  await drop(ui.composer, await picture(page, 300));
  await see("images", ui.button("image-remove"));
  await ui.laneCard.locator("summary").click();
  await see("console-and-menu", ui.button("copy-path"));
  await page.keyboard.press("Escape");
  await outage(async () => {
    await ui.button("stop").click();
    await see("outage", ui.text("error-unreachable"));
    await ui.button("dismiss").click();
    tmux.kill();
    rmSync(gone.cwd, { recursive: true });
  });
  await see("cut-off", ui.text("lost-text"));
  await ui.button("dismiss").click();
  await ui.chooseLane(gone.title);
  await see("missing", ui.text("missing-title"));

  writeFileSync(join(busy.cwd, `${"long-name-".repeat(9)}.txt`), "unsaved");
  await ui.chooseLane(busy.title);
  await ui.chooseFromLaneMenu("lane-remove");
  await see("remove", ui.button("remove-anyway"));
  await ui.button("remove-anyway").click();
  await expect(page).toHaveURL("/");
  await page.goBack();
  await see("not-found", ui.text("not-found-title"));
  await ui.goTo("trash-title");
  await see("trash", ui.button("trash-restore"));
  await ui.button("trash-empty").click();
  await see("trash-confirm", ui.dialog);
});

test("the views of sessions and usage are accessible and fit @everywhere", async ({ ui, hub, home, page }) => {
  const see = async (view: string, sign: Locator): Promise<void> => {
    await expect(sign).toBeVisible();
    await inspect(page, view);
  };

  await ui.open("/sessions");
  await see("sessions-empty", ui.text("sessions-none"));
  await ui.goTo("analytics-title");
  await see("analytics-empty", ui.text("usage-none"));

  home.install("stub");
  const lane = await hub.addLane({ title: LONG_TITLE });
  const daysAgo = (days: number): Date => new Date(Date.now() - days * 86_400_000);
  for (const days of [2, 3, 6, 11]) {
    new ClaudeTranscript(home, { cwd: lane.cwd, at: daysAgo(days) }).turn("Rate-limit the search API", "Done.");
  }
  const codex = {
    cwd: home.path("code", "a-project-with-a-long-name-".repeat(3)),
    model: "a-model-with-a-long-name-".repeat(3),
  };
  new CodexTranscript(home, codex).turn("Add dark mode", "Done.").limit(91).append("not JSON");
  const session = new ClaudeTranscript(home, { cwd: lane.cwd, at: daysAgo(1) })
    .prompt(LONG_TITLE)
    .command(`grep -r ${"long-name-".repeat(20)} .`, "src/login.ts: ".repeat(30))
    .reply(MARKDOWN);
  session.subagent().turn(LONG_TITLE, "Found it.");

  await see("analytics", page.locator(".faults"));
  await expect(ui.usageBy("model")).toHaveCount(2);
  await ui.usageBy("model").last().getByRole("link").click();
  await ui.savePrice("1", "", "", "");
  await see("price", ui.dialog.locator(".error"));
  await ui.button("cancel").click();
  await ui.goTo("sessions-title");
  await see("sessions", ui.sessions.nth(5));
  await ui.search.fill("dang nhap");
  await see("search", ui.sessions.locator("mark").first());
  await ui.open(`/sessions/${session.id}`);
  await ui.entries.locator("summary").click();
  await see("session", page.locator(".threads"));
  await ui.link("session-resume").click();
  await see("resume", ui.field("resume-lane"));
  await ui.button("session-resume-next").click();
  await see("session-picker", ui.field("run-session"));
  await ui.button("start").click();
  await ui.chooseTab("tab-conversation");
  await see("conversation", ui.entries.last());
});
