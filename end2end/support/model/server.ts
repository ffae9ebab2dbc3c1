// A model on loopback for the real CLIs to talk to. It follows scripts.ts, and remembers what it was asked.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { anthropic } from "./anthropic.ts";
import type { Answer, Api, Turn } from "./api.ts";
import { openai } from "./openai.ts";
import { ERRAND, FAILURE, REPLY, scriptFor } from "./scripts.ts";

const SLOW_PACE_MS = 200;

function sendJson(response: ServerResponse, status: number, body: object, headers: Record<string, string> = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export class MockModel {
  /** The requests that brought a prompt, oldest first. */
  readonly turns: Turn[] = [];
  readonly #server = createServer((request, response) => {
    // A CLI that is stopped hangs up in the middle of a request.
    this.#route(request, response).catch((error) => response.destroy(error));
  });
  #finishes = 0;
  readonly #cues: [RegExp, string][] = [];

  static async start(): Promise<MockModel> {
    const model = new MockModel();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Each prompt, without the space that AgentHub may put at either end to guard it. */
  get prompts(): string[] {
    return this.turns.map(({ prompt }) => prompt.replace(/^ | $/g, ""));
  }

  /** Takes the prompts that AgentHub words for one of the scripts. The latest cue that matches wins. */
  when(prompt: RegExp, script: string): void {
    this.#cues.unshift([prompt, script]);
  }

  /** Ends the SLOW answers that are under way. */
  finish(): void {
    this.#finishes++;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname } = new URL(request.url ?? "", this.url);
    if (pathname === "/v1/messages") await this.#answer(anthropic, request, response);
    else if (pathname === "/v1/responses") await this.#answer(openai, request, response);
    else if (pathname === "/v1/messages/count_tokens") sendJson(response, 200, { input_tokens: 1 });
    else sendJson(response, 404, {});
  }

  async #answer<Body>(api: Api<Body>, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = (await json(request)) as Body;
    const turn = api.read(body);
    if (turn.prompt && !turn.isErrand) this.turns.push(turn);
    const cue = this.#cues.find(([prompt]) => prompt.test(turn.prompt))?.[1];
    const script = turn.isErrand ? ERRAND : scriptFor(cue ?? turn.prompt);
    if (script.kind === "fail") {
      return sendJson(response, 400, { type: "error", error: { type: "invalid_request_error", message: FAILURE } });
    }
    if (script.kind === "limit") {
      const { headers, error } = api.refusal();
      return sendJson(response, 429, { type: "error", error }, headers);
    }
    const answer: Answer = { id: randomBytes(8).toString("hex"), text: ["On it."] };
    if (script.kind === "say") answer.text = [script.text];
    else if (script.kind === "slow") answer.text = this.#drip(response);
    else answer.action = script;

    response.writeHead(200, { "content-type": "text/event-stream", ...api.headers(answer.id) });
    for await (const event of api.stream(body, answer)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  async *#drip(response: ServerResponse): AsyncIterable<string> {
    const finishes = this.#finishes;
    while (finishes === this.#finishes && !response.destroyed) {
      yield "Still going.\n\n";
      await setTimeout(SLOW_PACE_MS);
    }
    yield REPLY;
  }
}
