// What the mock needs from each maker's API: how to read a request, and how to stream an answer.

import type { Action } from "./scripts.ts";

export interface Turn {
  /** The user's newest words. Empty if the request only brings a tool's result. */
  prompt: string;
  /** Everything that the user has said in this conversation. */
  history: string[];
  /** The images that came with the prompt. */
  images: Buffer[];
  /** What the model is told apart from the conversation: the system's or the developer's messages. */
  briefing: string;
  model: string;
  effort?: string;
  /** A request of the CLI's own, such as for a title. */
  isErrand: boolean;
}

export interface Answer {
  id: string;
  text: AsyncIterable<string> | string[];
  action?: Action;
}

export type ServerEvent = { type: string } & Record<string, unknown>;

export interface Api<Body> {
  headers(id: string): Record<string, string>;
  /** What comes with a 429 when the allowance is used up. */
  refusal(): { headers: Record<string, string>; error: object };
  read(body: Body): Turn;
  stream(body: Body, answer: Answer): AsyncIterable<ServerEvent>;
}

export type Content =
  string | { type: string; text?: string; encrypted_content?: string; image_url?: string; source?: { data: string } }[];

export function textsOf(content: Content = []): string[] {
  return typeof content === "string" ? [content] : content.flatMap((part) => part.text ?? part.encrypted_content ?? []);
}

export function imagesOf(content: Content = []): Buffer[] {
  if (typeof content === "string") return [];
  const encoded = content.flatMap((part) => part.source?.data ?? part.image_url?.split(",")[1] ?? []);
  return encoded.map((data) => Buffer.from(data, "base64"));
}
