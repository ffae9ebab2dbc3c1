// The exact bytes that reach an agent from the clipboard, an input method and the key bar.

import type { CDPSession } from "@playwright/test";
import { test as base, expect } from "./support/test.ts";

const test = base.extend<{ received: (bytes: string) => Promise<void>; ime: CDPSession }>({
  /** Opens a stub's console, and checks all that it was sent. A last key shows that nothing more is on its way. */
  received: async ({ ui, hub, home }, use) => {
    const lane = await hub.addLane();
    await hub.startRun(lane);
    await ui.open(lane);
    await ui.terminal.shows("stub ready");
    await ui.terminal.focus();
    await use(async (bytes) => {
      await expect.poll(() => home.stubInput(lane)).toBe(bytes);
      await ui.page.keyboard.press("#");
      await expect.poll(() => home.stubInput(lane)).toBe(`${bytes}#`);
    });
  },
  ime: async ({ context, page }, use) => use(await context.newCDPSession(page)),
});

/** The key code of a key that an input method has taken. */
const PROCESS_KEY = 229;

async function compose(ime: CDPSession, ...steps: string[]): Promise<void> {
  for (const text of steps) {
    await ime.send("Input.dispatchKeyEvent", {
      type: "rawKeyDown",
      key: "Process",
      windowsVirtualKeyCode: PROCESS_KEY,
    });
    await ime.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
}

test("a paste is bracketed, and can't close its own bracket", async ({ page, received }) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), "dòng 1\ntwo\x1b[201~!");
  await page.keyboard.press("ControlOrMeta+v");
  await received("\x1b[200~dòng 1\rtwo[201~!\x1b[201~");
});

test("Vietnamese by composition arrives once", async ({ page, ime, received }) => {
  const words = [
    ["t", "ti", "tie", "tiê", "tiên", "tiêng", "tiếng"],
    ["V", "Vi", "Vie", "Viê", "Viêt", "Việt"],
    ["d", "đ", "đu", "đư", "đươ", "đươc", "được"],
  ];
  for (const steps of words) {
    await compose(ime, ...steps);
    await page.keyboard.insertText(steps.at(-1) ?? "");
    await page.keyboard.press("Space");
  }
  await received("tiếng Việt được ");
});

test("Vietnamese by backspace and replace arrives in order", async ({ page, received }) => {
  await page.keyboard.type("tie");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("êng");
  for (const _ of "êng") await page.keyboard.press("Backspace");
  await page.keyboard.type("ếng");
  await received("tie\x7fêng\x7f\x7f\x7fếng");
});

for (const [key, bytes] of [
  ["Enter", "\r"],
  ["Shift+Enter", "\n"],
] as const) {
  test(`${key} in the middle of a composition sends the word once, then the key`, async ({ page, ime, received }) => {
    await compose(ime, "đ", "đươ", "được");
    await expect(page.locator(".composition-view")).toContainText("được");
    await page.keyboard.press(key);
    await page.keyboard.insertText("được");
    await received(`được${bytes}`);
  });
}

test("the key bar sends its keys, and leaves the focus in the terminal @touch", async ({ ui, t, page, received }) => {
  for (const key of ["tab", "up", "down", "right", "left", "enter"]) {
    await page.getByRole("button", { name: t("key-name", { key }), exact: true }).tap();
  }
  const control = page.getByRole("button", { name: "Ctrl" });
  await control.tap();
  await expect(control).toHaveAttribute("aria-pressed", "true");
  await page.keyboard.type("cc");
  await expect(control).toHaveAttribute("aria-pressed", "false");
  await ui.button("copy-screen").tap();
  expect(await ui.clipboard()).toBe("stub ready");
  await page.getByRole("button", { name: t("key-name", { key: "escape" }) }).tap();
  await expect(ui.terminal.input).toBeFocused();
  await received("\t\x1b[A\x1b[B\x1b[C\x1b[D\r\x03c\x1b");
});
