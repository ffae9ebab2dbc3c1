// The composer and its queue, with the real CLIs.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { TOOLS } from "./support/home.ts";
import { inspect } from "./support/inspect.ts";
import { REPLY } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real" });

for (const tool of TOOLS) {
  test(`${tool}: queued messages are edited, outlast the server, and arrive once${tool === "codex" ? " @everywhere" : ""}`, async ({
    ui,
    hub,
    model,
    outage,
  }) => {
    const lane = await hub.addLane({ tool });
    await hub.startRun(lane, { prompt: "SLOW" });
    await ui.open(lane);
    await ui.hasStatus("working");
    for (const text of ["one", "never", "Tiếng Việt được".normalize("NFD")]) await ui.send(text);
    await ui.button("message-cancel", ui.queue.nth(1)).click();
    await expect(ui.queue).toHaveCount(2);
    await ui.button("message-earlier").click();
    await expect(ui.queue.last()).toContainText("one");
    await ui.button("message-edit", ui.queue.last()).click();
    await ui.field("edit-message").fill("one\ntwo");
    await ui.button("save").click();
    await expect(ui.queue.last()).toContainText("two");
    await inspect(ui.page, "queue");

    await outage();
    model.finish();
    await expect(ui.queue).toHaveCount(0);
    await expect.poll(() => model.prompts).toEqual(["SLOW", "Tiếng Việt được", "one\ntwo"]);
  });

  test(`${tool}: a message waits for a dialog and for a draft, and is only ever text`, async ({ ui, hub, model }) => {
    const lane = await hub.addLane({ tool });
    await hub.startRun(lane, { prompt: "ASK:touch made", permissionMode: "manual", sandbox: "workspace-write" });
    await ui.open(lane);
    await ui.hasStatus("needs_you");
    await ui.send("!touch made");
    await expect(ui.queue).toHaveCount(1);
    await ui.button("request-deny").click();
    await ui.terminal.shows(REPLY);
    await ui.hasStatus("idle");

    await ui.terminal.type("zq");
    await ui.terminal.shows("zq");
    await ui.send("Look at @README.md");
    await expect(ui.text("message-held", { status: "idle" })).toBeVisible();
    await ui.terminal.focus();
    for (const _ of "zq") await ui.page.keyboard.press("Backspace");
    await expect.poll(() => model.prompts).toEqual(["ASK:touch made", "!touch made", "Look at @README.md"]);
    expect(existsSync(join(lane.cwd, "made"))).toBe(false);

    const text = "Dòng thứ mấy cũng được;\n".repeat(29_000).trim();
    await hub.api("POST", `/lanes/${lane.id}/message`, { text });
    await expect.poll(() => model.prompts.filter((prompt) => prompt.includes(text)).length).toBe(1);
    await expect(ui.queue).toHaveCount(0);
  });
}
