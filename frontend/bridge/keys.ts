// The keys that a console treats differently from a plain terminal.

import type { Terminal } from "@xterm/xterm";
import { copyText } from "./clipboard.ts";

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.userAgent);
/** Both CLIs take this for a new line, and it passes every version of tmux unchanged. */
const NEW_LINE = "\n";
const ARROWS: Record<string, string> = { up: "A", down: "B", right: "C", left: "D" };
const PLAIN: Record<string, string> = { escape: "\x1b", tab: "\t", enter: "\r" };

/** The bytes for a button of the key bar. */
export function keyBarBytes(terminal: Terminal, key: string): string {
  const arrow = ARROWS[key];
  if (!arrow) return PLAIN[key] ?? "";
  return (terminal.modes.applicationCursorKeysMode ? "\x1bO" : "\x1b[") + arrow;
}

/** What a letter sends with Ctrl held. */
export function withControl(text: string): string {
  return /^[@-_a-z]$/.test(text) ? String.fromCharCode(text.charCodeAt(0) & 0x1f) : text;
}

export function handleKeys(terminal: Terminal, element: HTMLElement, leave: () => void): void {
  /** The browser's own action for a key, or undefined to leave it to xterm.js. */
  const actionFor = (event: KeyboardEvent): (() => void) | undefined => {
    const control = event.ctrlKey && !event.altKey && !event.metaKey;
    if (event.key === "Enter" && event.shiftKey && !event.isComposing) return () => terminal.input(NEW_LINE);
    // Tab belongs to the agent, so the keyboard needs another way out. A terminal sends nothing special for this one.
    if (event.key === "Escape" && event.shiftKey) return leave;
    if (!IS_MAC && control && event.key.toLowerCase() === "c" && (event.shiftKey || terminal.hasSelection())) {
      return () => {
        if (terminal.hasSelection()) copyText(terminal.getSelection());
        terminal.clearSelection();
      };
    }
    return undefined;
  };

  terminal.attachCustomKeyEventHandler((event) => {
    // Left to the browser, which then pastes.
    if (!IS_MAC && event.ctrlKey && !event.altKey && event.key.toLowerCase() === "v") return false;
    const action = actionFor(event);
    if (!action) return true;
    if (event.type === "keydown") action();
    event.preventDefault();
    return false;
  });

  // An ESC in pasted text could end the bracketed paste, and have the rest taken as keys.
  const paste = (event: ClipboardEvent): void => {
    event.preventDefault();
    event.stopPropagation();
    terminal.paste(event.clipboardData?.getData("text/plain").replaceAll("\x1b", "") ?? "");
  };
  element.addEventListener("paste", paste, true);
}
