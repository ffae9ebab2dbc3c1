// The page's script: it offers the bridge to the WASM, then hydrates.

import init, { hydrate } from "agenthub-wasm/app.js";
import wasmUrl from "agenthub-wasm/app_bg.wasm";
import { chime, showCount } from "./alerts.ts";
import { post } from "./api.ts";
import { copyText } from "./clipboard.ts";
import { Console } from "./console.ts";
import "./diff.ts";
import { adopt, draw } from "./drawn.ts";
import { uploadImages } from "./images.ts";
import { go, openLink } from "./links.ts";
import { setPush } from "./push.ts";
import { Socket } from "./socket.ts";

/** A moment, as the page's language writes it, in the browser's time zone. */
function formatTime(milliseconds: number, language: string): string {
  return new Date(milliseconds).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
}

function timeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
}

/** Scrolls no further than it takes to show the element. */
function reveal(element: Element): void {
  element.scrollIntoView({ block: "nearest" });
}

function setCookie(name: string, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `${name}=${value}; path=/; max-age=34560000; samesite=lax`;
}

// Declared on the Rust side in app/src/ui/bridge.rs.
Object.assign(globalThis, {
  agenthub: {
    Console,
    Socket,
    adopt,
    chime,
    copyText,
    draw,
    formatTime,
    openLink,
    post,
    reveal,
    setCookie,
    setPush,
    showCount,
    timeZone,
    uploadImages,
  },
});

// A clicked notification names its lane.
navigator.serviceWorker?.addEventListener("message", ({ data }) => go(data));

await init({ module_or_path: wasmUrl });
hydrate(document.getElementById("boot")?.textContent ?? "");
