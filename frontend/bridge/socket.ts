// A WebSocket to the server that reconnects by itself.

import { storedKey } from "./key.ts";

/** `ended` is final: the server said that there is nothing more to show. */
export type SocketState = "open" | "lost" | "ended";

const FIRST_RETRY_MS = 150;
const LONGEST_RETRY_MS = 2000;
const NORMAL_CLOSURE = 1000;

export class Socket {
  #socket?: WebSocket;
  #retry?: ReturnType<typeof setTimeout>;
  #delay = FIRST_RETRY_MS;
  /** What was sent before the first connection opened. Nothing is kept later: the screen may have changed by then. */
  #early: (string | Uint8Array<ArrayBuffer>)[] | undefined = [];

  constructor(
    private readonly path: string | (() => string),
    private readonly onMessage: (data: string | ArrayBuffer) => void,
    private readonly onState: (state: SocketState) => void,
  ) {
    this.#connect();
  }

  send(data: string | Uint8Array<ArrayBuffer>): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(data);
    else this.#early?.push(data);
  }

  close(): void {
    clearTimeout(this.#retry);
    const socket = this.#socket;
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    // Browsers log an error for a socket that is closed while it connects.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }

  #connect(): void {
    const path = typeof this.path === "string" ? this.path : this.path();
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path, ["agenthub", `key.${storedKey()}`]);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      this.#delay = FIRST_RETRY_MS;
      this.onMessage(data);
    };
    socket.onopen = () => {
      for (const data of this.#early ?? []) socket.send(data);
      this.#early = undefined;
      this.onState("open");
    };
    socket.onclose = ({ code }) => {
      this.#early = undefined;
      if (code !== NORMAL_CLOSURE) {
        this.#retry = setTimeout(() => this.#connect(), this.#delay);
        this.#delay = Math.min(this.#delay * 2, LONGEST_RETRY_MS);
      }
      this.onState(code === NORMAL_CLOSURE ? "ended" : "lost");
    };
    this.#socket = socket;
  }
}
