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

for (const tool of TOOLS) {
  test(`${tool}: a draft that looks empty holds a message, and awkward messages arrive`, async ({
    ui,
    hub,
    model,
    tmux,
  }) => {
    const lane = await hub.addLane({ tool });
    const sent = ["Hello"];
    const arrives = async (text: string): Promise<void> => {
      sent.push(text);
      await expect.poll(() => model.prompts).toEqual(sent);
      await expect(ui.queue).toHaveCount(0);
      await hub.settled(lane);
    };
    const waitsForDraft = async (text: string): Promise<void> => {
      await ui.send(text);
      await expect(ui.text("message-held", { status: "idle" })).toBeVisible();
      expect(tmux.screen(lane)).not.toContain(text);
      tmux.press(lane, "C-c");
      await arrives(text);
    };
    await hub.startRun(lane, { prompt: "Hello" });
    // With no console on the page, the pane keeps the size that it is given.
    await ui.open(lane, "conversation");
    await expect(ui.entries.last()).toHaveText(REPLY);
    await ui.hasStatus("idle");

    tmux.paste(lane, "\n\nhalf a thought");
    await expect.poll(() => tmux.cursorLine(lane)).toMatch(/half a thought/);
    tmux.press(lane, "Home", "Left", "Left");
    await expect.poll(() => tmux.cursorLine(lane)).toMatch(/^[❯›] \|$/);
    await waitsForDraft("After the blank lines");

    if (tool === "codex") {
      tmux.paste(lane, "word ".repeat(300));
      await expect.poll(() => tmux.cursorLine(lane)).toContain("[Pasted Content");
      tmux.press(lane, "Home");
      await expect.poll(() => tmux.cursorLine(lane)).toContain("› |[Pasted Content");
      await waitsForDraft("After the chip");
    } else {
      // By default this opens Claude's agents view, where a message would start another session.
      tmux.press(lane, "Left", "Left");
      tmux.type(lane, "zq");
      await expect.poll(() => tmux.cursorLine(lane)).toBe("❯ zq|");
      expect(tmux.screen(lane)).toContain("After the blank lines");
      await waitsForDraft("After the left arrow");
    }

    tmux.resize(lane, 45, 24);
    const long = Array.from({ length: 50 }, (_, n) => `word${100 + n}`).join(" ");
    for (const text of [`${long}.`, "Look in C:\\temp\\", "Well done :smile"]) {
      await ui.send(text);
      await arrives(text);
    }
    expect(tmux.show(lane, "#{pane_width}x#{pane_height}")).toBe("45x24");
    expect(model.turns.at(-1)?.history).toContain("After the blank lines");
  });
}
