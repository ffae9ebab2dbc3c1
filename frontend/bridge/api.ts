// Calling a REST route, for what the WASM doesn't send itself.

import { storedKey } from "./key.ts";

/** The server's refusal, in its own words. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ code, message }: { code: string; message: string }) {
    super(message);
    this.code = code;
  }
}

export async function call<Reply>(method: string, path: string, body?: BodyInit): Promise<Reply> {
  const response = await fetch(path, { method, body, headers: { "x-agenthub-key": storedKey() } });
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.error);
  return reply;
}
