// The console on a page, as a user sees and handles it.

import { expect, type Locator, type Page } from "@playwright/test";

export class Terminal {
  readonly screen: Locator;
  readonly input: Locator;

  constructor(private readonly page: Page) {
    this.screen = page.locator(".xterm-rows");
    this.input = page.locator(".xterm-helper-textarea");
  }

  async shows(text: string | RegExp): Promise<void> {
    await expect(this.screen).toContainText(text);
  }

  async isInState(state: "open" | "lost" | "ended"): Promise<void> {
    await expect(this.page.locator(".console")).toHaveAttribute("data-state", state);
  }

  async focus(): Promise<void> {
    await this.page.locator(".terminal-box").click();
    await expect(this.input).toBeFocused();
  }

  async type(text: string): Promise<void> {
    await this.focus();
    await this.page.keyboard.type(text);
  }

  /** Runs a command in the Shell tab. */
  async run(command: string): Promise<void> {
    await this.shows("ready$");
    await this.focus();
    await this.page.keyboard.insertText(command);
    await this.page.keyboard.press("Enter");
  }

  /** Where some text is on the page. A redraw replaces the rows, so it is found and measured in one step. */
  async find(text: string): Promise<{ left: number; right: number; y: number }> {
    await this.shows(text);
    return this.screen.evaluate((screen, text) => {
      const span = [...screen.querySelectorAll("span")].find((span) => span.textContent?.includes(text));
      if (!span) throw new Error(`"${text}" isn't in one piece.`);
      const { left, right, top, height } = span.getBoundingClientRect();
      return { left, right, y: top + height / 2 };
    }, text);
  }

  /** Negative pixels scroll back. */
  async wheel(pixels: number): Promise<void> {
    await this.page.locator(".terminal-box").hover();
    await this.page.mouse.wheel(0, pixels);
  }

  /** Drags a finger down the screen, through the browser's real touch handling. */
  async swipeDown(): Promise<void> {
    const box = await this.screen.boundingBox();
    if (!box) throw new Error("The console isn't on the page.");
    const devtools = await this.page.context().newCDPSession(this.page);
    for (let tenth = 1; tenth < 10; tenth++) {
      const touchPoints = [{ x: box.x + box.width / 2, y: box.y + (box.height * tenth) / 10 }];
      await devtools.send("Input.dispatchTouchEvent", { type: tenth === 1 ? "touchStart" : "touchMove", touchPoints });
    }
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
}
