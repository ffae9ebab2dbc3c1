// The sign-in page's script: it keeps the key that a good link brought, and goes on to the Workspace.

import { storeKey } from "./key.ts";

const key = document.querySelector<HTMLElement>("[data-key]")?.dataset.key;
if (key) {
  storeKey(key);
  location.replace("/");
}
