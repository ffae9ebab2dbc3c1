// The form that starts an agent.

import { expect, test } from "./support/test.ts";
import type { Ui } from "./support/ui.ts";

/** Presses Start, and gives the names of the fields that the browser sent a value for. */
async function start(ui: Ui): Promise<string[]> {
  const sending = ui.page.waitForRequest(/\/fn\/start/);
  await ui.button("start").click();
  await ui.terminal.shows("stub ready");
  const fields = Object.entries((await sending).postDataJSON().request);
  return fields.flatMap(([name, value]) => (value ? [name] : [])).sort();
}

test("Claude: its own fields are sent and remembered, except for bypass", async ({ ui, hub, home }) => {
  const lane = await hub.addLane();
  await ui.open(lane);
  await expect(ui.field("run-sandbox")).toHaveCount(0);
  await ui.field("run-model").fill("my-model");
  await ui.field("run-effort").selectOption("high");
  await ui.field("run-permission").selectOption("bypassPermissions");
  await expect(ui.text("bypass-warning")).toBeVisible();
  expect(await start(ui)).toEqual(["effort", "model", "permissionMode"]);
  expect(home.stubArguments(lane).join(" ")).toContain("my-model --permission-mode bypassPermissions --effort high");

  await ui.button("stop").click();
  await expect(ui.field("run-model")).toHaveValue("my-model");
  await expect(ui.field("run-effort")).toHaveValue("high");
  await expect(ui.field("run-permission")).toHaveValue("");
  await expect(ui.text("bypass-warning")).toBeHidden();
});

test("Codex: its own fields are sent and remembered, except for full access", async ({ ui, hub, home }) => {
  const lane = await hub.addLane({ tool: "codex" });
  await hub.addWorktree({ title: "Next", tool: "codex" });
  await ui.open(lane);
  await expect(ui.field("run-permission")).toHaveCount(0);
  await expect(ui.field("run-sandbox")).toHaveValue("workspace-write");
  await expect(ui.field("run-approval")).toHaveValue("on-request");
  await ui.field("run-effort").selectOption("low");
  await ui.field("run-sandbox").selectOption("danger-full-access");
  await ui.field("run-approval").selectOption("never");
  await expect(ui.text("full-access-warning")).toBeVisible();
  await expect(ui.text("resume-unknown", { tool: "codex" })).toBeVisible();
  await ui.page.getByRole("checkbox").check();
  expect(await start(ui)).toEqual(["approval", "effort", "resumeLast", "sandbox"]);
  expect(home.stubArguments(lane).join(" ")).toContain("resume --last -s danger-full-access -a never");

  await ui.chooseLane("Next");
  await expect(ui.field("run-effort")).toHaveValue("low");
  await expect(ui.field("run-sandbox")).toHaveValue("workspace-write");
  await expect(ui.field("run-approval")).toHaveValue("on-request");
});

test("a lane that knows its session resumes it by id", async ({ ui, hub, home }) => {
  const lane = await hub.addLane({ tool: "codex" });
  const session = "01234567-89ab-7def-8123-456789abcdef";
  await hub.startRun(lane, { resumeSessionId: session });
  await ui.open(lane);
  await ui.button("stop").click();
  await expect(ui.text("resume-known", { session })).toBeVisible();
  await ui.page.getByRole("checkbox").check();
  expect(await start(ui)).toContain("resume");
  expect(home.stubArguments(lane).slice(0, 2)).toEqual(["resume", session]);
});

test("a draft outlasts a lane switch, an error and a reload, and ends with its run", async ({ ui, hub, home }) => {
  const lane = await hub.addLane({ title: "First" });
  await hub.addWorktree({ title: "Second" });
  const prompt = ui.field("run-prompt");
  await ui.open(lane);
  await prompt.fill("Dòng một\nline two");
  await ui.field("run-permission").selectOption("plan");
  await ui.chooseLane("Second");
  await expect(prompt).toHaveValue("");
  await expect(ui.field("run-permission")).toHaveValue("");
  await ui.paste(prompt, `${"ế".repeat(500)}\n`.repeat(700));
  await ui.button("start").click();
  await expect(prompt).toHaveAttribute("aria-invalid", "true");

  await ui.chooseLane("First");
  await expect(prompt).toHaveValue("Dòng một\nline two");
  await ui.field("run-model").fill("--oops");
  await ui.button("start").click();
  await expect(ui.text("error-model", { value: "--oops" })).toBeVisible();
  await ui.reload();
  await expect(ui.field("run-model")).toHaveValue("--oops");
  await ui.field("run-model").clear();
  await prompt.press("Control+Enter");
  await ui.terminal.shows("stub ready");
  expect(home.stubArguments(lane).at(-1)).toBe("Dòng một\nline two");

  await ui.button("stop").click();
  await expect(prompt).toHaveValue("");
});

test("an agent that fails leaves its code and its last words", async ({ ui, hub, t }) => {
  await ui.open(await hub.addLane());
  await ui.field("run-prompt").fill("SH:echo Press Enter; read _; echo No credit left; exit 3");
  await ui.button("start").click();
  await ui.terminal.shows("Press Enter");
  await ui.terminal.type("\n");
  await ui.hasStatus("failed");
  await expect(ui.page.locator(".last-run")).toContainText(t("run-failed", { code: 3 }));
  await expect(ui.page.locator(".screen").getByText("No credit left")).toBeVisible();
  await expect(ui.field("run-prompt")).toHaveValue("");
});
