// Calling a REST route, for what the WASM can't send itself.

import { storedKey } from "./key.ts";

/** Rejects with the server's own message if it refused. */
export async function call<Reply>(method: string, path: string, body?: BodyInit): Promise<Reply> {
  const response = await fetch(path, { method, body, headers: { "x-agenthub-key": storedKey() } });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error.message);
  return reply;
}
