// Files, and the ways that a user hands one to the page.

import type { Locator, Page } from "@playwright/test";

interface Upload {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

/** A square PNG, which its size tells from others. */
export async function picture(page: Page, size: number): Promise<Upload> {
  const buffer = await page.screenshot({ clip: { x: 0, y: 0, width: size, height: size }, caret: "initial" });
  return { name: `${size}.png`, mimeType: "image/png", buffer };
}

/** Through the browser's real clipboard. */
export async function pasteImage(target: Locator, { mimeType, buffer }: Upload): Promise<void> {
  await target
    .page()
    .evaluate(
      ({ type, bytes }) =>
        navigator.clipboard.write([new ClipboardItem({ [type]: new Blob([new Uint8Array(bytes)], { type }) })]),
      { type: mimeType, bytes: [...buffer] },
    );
  await target.press("ControlOrMeta+v");
}

export async function drop(target: Locator, { name, mimeType, buffer }: Upload): Promise<void> {
  const dataTransfer = await target.page().evaluateHandle(
    ({ name, type, bytes }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name, { type }));
      return transfer;
    },
    { name, type: mimeType, bytes: [...buffer] },
  );
  await target.dispatchEvent("drop", { dataTransfer });
}
