// Text from an input method. Left to itself, xterm.js sends a word twice if a key is pressed before the word is
// finished, and reads it on a timer that the next key can overtake.

import type { Terminal } from "@xterm/xterm";

/** The key code of a key that the input method has taken for itself. */
const PROCESS_KEY = 229;

/** Listens on `element`, around the terminal's text area, so as to hear each event first. */
export function handleComposition(terminal: Terminal, element: HTMLElement): void {
  const { textarea } = terminal;
  if (!textarea) return;
  let textBefore = "";
  let heldEnter: KeyboardEventInit | undefined;

  const begin = (): void => {
    textBefore = textarea.value;
  };
  const hold = (event: KeyboardEvent): void => {
    if (!event.isComposing || event.keyCode === PROCESS_KEY) return;
    event.stopPropagation();
    if (event.key !== "Enter") return;
    event.preventDefault();
    heldEnter = { key: event.key, keyCode: event.keyCode, shiftKey: event.shiftKey };
  };
  const finish = (): void => {
    const word = textarea.value.slice(textBefore.length);
    // This leaves xterm.js nothing to send.
    textarea.value = textBefore;
    if (word) terminal.input(word);
    if (heldEnter) textarea.dispatchEvent(new KeyboardEvent("keydown", heldEnter));
    heldEnter = undefined;
  };
  element.addEventListener("compositionstart", begin, true);
  element.addEventListener("keydown", hold, true);
  element.addEventListener("compositionend", finish, true);
}
