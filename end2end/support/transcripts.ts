// Transcripts as the CLIs write them, cut down to the fields that AgentHub reads.

import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Home } from "./home.ts";

interface Setting {
  cwd: string;
  /** When all of it was said. Without this, each line is dated as it is written. */
  at?: Date;
  model?: string;
}

abstract class Transcript {
  constructor(
    readonly id: string,
    readonly path: string,
    protected readonly setting: Setting,
  ) {
    mkdirSync(dirname(path), { recursive: true });
  }

  abstract prompt(text: string): this;
  abstract reply(text: string): this;

  turn(prompt: string, reply: string): this {
    return this.prompt(prompt).reply(reply);
  }

  append(line: string): this {
    appendFileSync(this.path, `${line}\n`);
    return this;
  }

  protected record(type: string, fields: object): this {
    return this.append(JSON.stringify({ type, timestamp: this.setting.at ?? new Date(), ...fields }));
  }
}

/** Each response has 200k tokens, half of them cache reads, and by default costs $0.45 in the catalogue. */
export class ClaudeTranscript extends Transcript {
  constructor(
    private readonly home: Home,
    setting: Setting,
    parent?: ClaudeTranscript,
  ) {
    const id = parent?.id ?? randomUUID();
    const name = parent ? `${id}/subagents/agent-${randomUUID()}` : id;
    super(id, home.path(".claude/projects", setting.cwd.replace(/\W/g, "-"), `${name}.jsonl`), setting);
  }

  prompt(text: string): this {
    return this.#message("user", { content: text });
  }

  reply(text: string): this {
    return this.#response({ type: "text", text });
  }

  command(command: string, output: string): this {
    const id = randomUUID();
    this.#response({ type: "tool_use", id, name: "Bash", input: { command } });
    return this.#message("user", { content: [{ type: "tool_result", tool_use_id: id, content: output }] });
  }

  title(aiTitle: string): this {
    return this.record("ai-title", { aiTitle, sessionId: this.id });
  }

  subagent(): ClaudeTranscript {
    return new ClaudeTranscript(this.home, this.setting, this);
  }

  #response(block: object): this {
    const usage = { input_tokens: 90_000, cache_read_input_tokens: 100_000, output_tokens: 10_000 };
    const model = this.setting.model ?? "claude-sonnet-4-5";
    return this.#message("assistant", { id: randomUUID(), model, content: [block], stop_reason: "end_turn", usage });
  }

  #message(role: "user" | "assistant", message: object): this {
    return this.record(role, { sessionId: this.id, cwd: this.setting.cwd, message: { role, ...message } });
  }
}

/** Each response has 100k tokens of input and 10k of output, and by default no price. */
export class CodexTranscript extends Transcript {
  constructor(home: Home, setting: Setting) {
    const id = randomUUID();
    super(id, home.path(`.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${id}.jsonl`), setting);
    this.record("session_meta", { payload: { id, cwd: setting.cwd } });
    this.record("turn_context", { payload: { model: setting.model ?? "gpt-unlisted" } });
  }

  prompt(text: string): this {
    return this.#message("user", { type: "input_text", text });
  }

  reply(text: string): this {
    const usage = { input_tokens: 100_000, output_tokens: 10_000 };
    this.#message("assistant", { type: "output_text", text });
    return this.record("token_usage_record", { payload: { response_id: randomUUID(), usage } });
  }

  /** Reports how much of the five-hour allowance is used. */
  limit(percent: number): this {
    const primary = { used_percent: percent, window_minutes: 300, resets_at: Math.round(Date.now() / 1000) + 3600 };
    return this.record("event_msg", { payload: { type: "token_count", rate_limits: { limit_id: "codex", primary } } });
  }

  #message(role: "user" | "assistant", part: object): this {
    return this.record("response_item", { payload: { type: "message", role, content: [part] } });
  }
}
