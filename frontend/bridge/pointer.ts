// The mouse and touch in a console. Dragging selects text in the browser, and only scrolling goes to the pane, so a
// click that focuses the console can never answer a dialog.

import type { Terminal } from "@xterm/xterm";

const MOUSE_REPORTING_MODES = [9, 1000, 1002, 1003];
/** A notch of the wheel scrolls several lines in tmux and in both CLIs. */
const LINES_PER_NOTCH = 3;

export function handlePointer(terminal: Terminal, element: HTMLElement, send: (text: string) => void): void {
  terminal.parser.registerCsiHandler({ prefix: "?", final: "h" }, (modes) =>
    modes.every((mode) => MOUSE_REPORTING_MODES.includes(Number(mode))),
  );

  let unsent = 0;
  const scroll = (pixels: number, { clientX, clientY }: { clientX: number; clientY: number }): void => {
    const box = element.getBoundingClientRect();
    const notch = (box.height / terminal.rows) * LINES_PER_NOTCH;
    const cell = (fraction: number, count: number): number => Math.min(Math.max(Math.ceil(fraction * count), 1), count);
    const column = cell((clientX - box.left) / box.width, terminal.cols);
    const row = cell((clientY - box.top) / box.height, terminal.rows);
    unsent += pixels;
    const notches = Math.trunc(unsent / notch);
    unsent -= notches * notch;
    if (notches !== 0) send(`\x1b[<${notches < 0 ? 64 : 65};${column};${row}M`.repeat(Math.abs(notches)));
  };

  // Handled before xterm.js sees them, since on the alternate screen it would send arrow keys.
  const capture = { capture: true, passive: false };
  element.addEventListener(
    "wheel",
    (event) => {
      event.stopPropagation();
      if (event.ctrlKey) return;
      event.preventDefault();
      const lineHeight = element.clientHeight / terminal.rows;
      scroll(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : lineHeight), event);
    },
    capture,
  );

  // Captured, because a redraw replaces the element under the finger, and would take the rest of the gesture with it.
  let lastY = 0;
  element.addEventListener("pointerdown", (event) => {
    if (event.pointerType !== "touch") return;
    lastY = event.clientY;
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") return;
    scroll(lastY - event.clientY, event);
    lastY = event.clientY;
  });
  element.addEventListener("click", () => terminal.focus());
}
