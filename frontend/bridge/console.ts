// xterm.js on a pane's socket.

import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type ITheme, Terminal } from "@xterm/xterm";
import { copyText } from "./clipboard.ts";
import { handleComposition } from "./composition.ts";
import { handleKeys, keyBarBytes, withControl } from "./keys.ts";
import { openLink } from "./links.ts";
import { handlePointer } from "./pointer.ts";
import { Socket, type SocketState } from "./socket.ts";

const HUES = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];

/** From the stylesheet, and dark in both themes: the CLIs choose their colours once, from those in tmux.conf. */
function theme(style: CSSStyleDeclaration): ITheme {
  const colour = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  const names = [...HUES.map((hue) => hue.toLowerCase()), ...HUES.map((hue) => `bright${hue}`)];
  return {
    ...Object.fromEntries(names.map((name, index) => [name, colour(`ansi-${index}`)])),
    background: colour("console"),
    foreground: colour("console-text"),
    cursor: colour("console-text"),
    selectionBackground: "#7aa2ff55",
  };
}

/** What the page is told: the socket's state, or that the key bar's Ctrl was spent. */
type ConsoleEvent = SocketState | "control-used";

type Size = { cols: number; rows: number };

const encoder = new TextEncoder();
/** The last console's size, by its box and font. With it, the next one can connect while xterm.js sets itself up. */
let known: { room: string; size: Size } | undefined;

export class Console {
  readonly #element: HTMLElement;
  readonly #terminal: Terminal;
  readonly #socket: Socket;
  readonly #observer: ResizeObserver;
  #control = false;

  constructor(box: HTMLElement, path: string, label: string, tell: (event: ConsoleEvent) => void) {
    // The box can outlast this console, and the listeners must not.
    const element = box.appendChild(document.createElement("div"));
    this.#element = element;
    Terminal.strings.promptLabel = label;
    const { fontFamily, fontSize } = getComputedStyle(element);
    const room = [element.clientWidth, element.clientHeight, fontSize, devicePixelRatio].join();
    let asked: Size;
    const connect = (first: Size): Socket => {
      const address = (): string => {
        asked = asked ? size() : first;
        return `${path}?cols=${asked.cols}&rows=${asked.rows}`;
      };
      const show = (data: string | ArrayBuffer): void => terminal.write(new Uint8Array(data as ArrayBuffer));
      return new Socket(address, show, (state) => {
        if (state === "open") {
          // The last connection may have been cut in the middle of an escape sequence: cancel it, then reset.
          terminal.write("\x18\x1bc");
          if (asked.cols !== size().cols || asked.rows !== size().rows) sendSize();
        }
        tell(state);
      });
    };
    const early = known?.room === room ? connect(known.size) : undefined;

    const terminal = new Terminal({
      allowProposedApi: true,
      fontFamily,
      fontSize: Number.parseFloat(fontSize),
      linkHandler: { activate: openLink },
      // tmux holds the scrollback.
      scrollback: 0,
      theme: theme(getComputedStyle(element)),
    });
    const fit = new FitAddon();
    for (const addon of [fit, new Unicode11Addon(), new WebLinksAddon(openLink)]) terminal.loadAddon(addon);
    terminal.unicode.activeVersion = "11";
    terminal.open(element);

    const isShown = (): boolean => element.clientWidth > 0 && element.clientHeight > 0;
    const refit = (): void => (isShown() ? fit.fit() : undefined);
    const size = (): Size => (isShown() ? { cols: terminal.cols, rows: terminal.rows } : { cols: 0, rows: 0 });
    const sendSize = (): void => this.#socket.send(JSON.stringify({ type: "resize", ...size() }));
    refit();
    known = { room, size: size() };
    this.#socket = early ?? connect(size());

    const send = (text: string): void => this.#socket.send(encoder.encode(text));
    terminal.onData((text) => {
      const held = this.#control && text.length === 1;
      send(held ? withControl(text) : text);
      if (held) tell("control-used");
    });
    terminal.onResize(sendSize);
    handleKeys(terminal, element, () => document.querySelector<HTMLElement>(".tabs [aria-current]")?.focus());
    handleComposition(terminal, element);
    handlePointer(terminal, element, send);
    this.#observer = new ResizeObserver(refit);
    this.#observer.observe(element);
    this.#terminal = terminal;
    // Not on a phone, where the keyboard would cover the screen, nor away from a field that is being typed in.
    const isTyping = document.activeElement?.matches("input, textarea, select");
    if (matchMedia("(pointer: fine)").matches && !isTyping) terminal.focus();
  }

  press(key: string): void {
    this.#terminal.input(keyBarBytes(this.#terminal, key));
  }

  /** Holds Ctrl for the next letter, on a keyboard that has no such key. */
  holdControl(held: boolean): void {
    this.#control = held;
  }

  /** Copies the selection or, since touch can't make one, the screen. */
  copy(): boolean {
    const { buffer, rows } = this.#terminal;
    const lines = Array.from({ length: rows }, (_, row) => buffer.active.getLine(row)?.translateToString().trimEnd());
    return copyText(this.#terminal.getSelection() || lines.join("\n").trimEnd());
  }

  dispose(): void {
    this.#observer.disconnect();
    this.#socket.close();
    this.#terminal.dispose();
    this.#element.remove();
  }
}
