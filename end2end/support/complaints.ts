// What the browser logs as an error or a warning, which includes panics and hydration mismatches.

import type { BrowserContext } from "@playwright/test";

export const SERVER_DOWN =
  /net::ERR_(CONNECTION_|EMPTY_RESPONSE|SOCKET_NOT_CONNECTED)|WebSocket connection to .* failed/;
/** Chromium logs a page's own status when it is an error, however right that status is. */
export const SIGNED_OUT = /responded with a status of 401|WebSocket connection to .* failed/;
export const REFUSED = /responded with a status of 40[09]/;

export class Complaints {
  readonly unexpected: string[] = [];
  #expected?: RegExp;

  constructor(context: BrowserContext) {
    context.on("weberror", (error) => this.unexpected.push(String(error.error().stack)));
    context.on("console", (message) => {
      const isComplaint = ["error", "warning", "assert"].includes(message.type());
      if (isComplaint && !this.#expected?.test(message.text())) this.unexpected.push(message.text());
    });
  }

  /** Lets one kind of complaint pass, only while `action` provokes it. */
  async expecting(kind: RegExp, action: () => Promise<void>): Promise<void> {
    this.#expected = kind;
    await action();
    this.#expected = undefined;
  }
}
