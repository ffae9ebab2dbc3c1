// Images and very long prompts on their way to the model, and what the composer keeps when something goes wrong.

import { drop, pasteImage, picture } from "./support/files.ts";
import { TOOLS } from "./support/home.ts";
import { expect, test } from "./support/test.ts";

test.describe("with the real CLIs", () => {
  test.use({ clis: "real" });

  for (const tool of TOOLS) {
    test(`${tool}: images arrive as images, and a prompt of 1 MB whole`, async ({ ui, hub, model, page }) => {
      const lane = await hub.addLane({ tool });
      const attached = page.locator(".attached img");
      await hub.startRun(lane);
      await ui.open(lane);
      await ui.composer.fill("Compare these");
      await pasteImage(ui.composer, await picture(page, 40));
      await expect(attached).toHaveCount(1);
      await drop(ui.composer, await picture(page, 60));
      await expect(attached).toHaveCount(2);

      await ui.reload();
      await expect(attached.first()).toHaveJSProperty("naturalWidth", 40);
      await expect(attached.last()).toHaveJSProperty("naturalWidth", 60);
      await ui.composer.press("Enter");
      await expect(attached).toHaveCount(0);
      await expect.poll(() => model.turns.length).toBe(1);
      expect(model.turns[0]?.history.join()).toContain("Compare these");
      // A PNG's width is at its 16th byte.
      expect(model.turns[0]?.images.map((png) => png.readUInt32BE(16))).toEqual([40, 60]);
      await expect(ui.queue).toHaveCount(0);

      await ui.button("stop").click();
      const prompt = Array.from({ length: 1000 }, (_, n) => `Dòng ${n}: ${"dài ".repeat(196)}hết`).join("\n");
      await ui.paste(ui.field("run-prompt"), prompt);
      await ui.button("start").click();
      await expect.poll(() => model.turns.length).toBe(2);
      await hub.settled(lane);
      await expect(ui.queue).toHaveCount(0);
      expect(model.prompts.map((text) => text.split(prompt).length - 1)).toEqual([0, 1]);
    });
  }
});

test("a file that is no image is refused, and the draft stays @vi", async ({ ui, t, hub, page, complaints }) => {
  const lane = await hub.addLane();
  await hub.startRun(lane);
  await ui.open(lane);
  await ui.composer.fill("Half a thought");
  await page.getByLabel(t("image-attach")).setInputFiles(await picture(page, 40));
  await expect(page.locator(".attached img")).toHaveCount(1);
  await complaints.expecting(/status of 400/, async () => {
    await drop(ui.composer, { name: "notes.png", mimeType: "image/png", buffer: Buffer.from("Only words") });
    await expect(page.getByRole("alert")).toContainText(t("error-image"));
  });
  await expect(ui.composer).toHaveValue("Half a thought");
  await ui.button("image-remove").click();
  await ui.composer.press("Enter");
  await expect(ui.queue.locator(".text")).toHaveText("Half a thought");
  await expect(page.locator(".thumbnail")).toHaveCount(0);
});

test("a message that is being edited outlasts its run", async ({ ui, hub }) => {
  const lane = await hub.addLane();
  await hub.startRun(lane);
  await ui.open(lane);
  await ui.send("First thought");
  await ui.button("message-edit").click();
  await ui.field("edit-message").fill("Second thought");
  await hub.stopRun(lane);
  await ui.hasStatus("stopped");
  await expect(ui.field("edit-message")).toHaveValue("Second thought");
  await expect(ui.field("edit-message")).toBeFocused();
  await ui.button("save").click();
  await expect(ui.queue.locator(".text")).toHaveText("Second thought");
});
