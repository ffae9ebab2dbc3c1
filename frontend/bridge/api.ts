// Calling the server, with the key that every write needs.

import { storedKey } from "./key.ts";

/** The server's refusal, in its own words. */
export class Refusal extends Error {
  readonly code: string;

  constructor({ code, message }: { code: string; message: string }) {
    super(message);
    this.code = code;
  }
}

function send(method: string, path: string, body?: BodyInit): Promise<Response> {
  return fetch(path, { method, body, headers: { "x-agenthub-key": storedKey() } });
}

/** For a server function. The status is 0 if there was no reply. */
export async function post(
  path: string,
  body: string,
  answered: (status: number, text: string) => void,
): Promise<void> {
  const reply = send("POST", path, body).then(async (response) => [response.status, await response.text()] as const);
  const [status, text] = await reply.catch(() => [0, ""] as const);
  answered(status, text);
}

/** For a REST route. */
export async function call<Reply>(method: string, path: string, body?: BodyInit): Promise<Reply> {
  const response = await send(method, path, body);
  const reply = await response.json();
  if (!response.ok) throw new Refusal(reply.error);
  return reply;
}
