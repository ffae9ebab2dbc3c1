// The Responses API, as Codex uses it.

import { type Api, type Content, imagesOf, textsOf } from "./api.ts";
import { type Action, EDITED, SUBTASK } from "./scripts.ts";

interface Body {
  model: string;
  input: { type?: string; role?: string; content?: Content }[];
  reasoning?: { effort?: string };
  text?: { format?: unknown };
}

const USAGE = {
  input_tokens: 5000,
  input_tokens_details: { cached_tokens: 4000, cache_write_tokens: 200 },
  output_tokens: 90,
  output_tokens_details: { reasoning_tokens: 60 },
  total_tokens: 5090,
};

function functionCall(name: string, input: object, namespace?: string): object {
  return { type: "function_call", name, namespace, arguments: JSON.stringify(input) };
}

function toolCall(action: Action, body: Body): object | undefined {
  // Newer models are offered one tool, `exec`, and reach the others from JavaScript.
  const isCodeMode = JSON.stringify(body).includes('"type":"custom","name":"exec"');
  const call = (name: string, input: object | string, namespace?: string): object => {
    const code = `text(await tools.${[namespace, name].filter(Boolean).join("__")}(${JSON.stringify(input)}))`;
    if (isCodeMode) return { type: "custom_tool_call", name: "exec", input: code };
    return typeof input === "string" ? { type: "custom_tool_call", name, input } : functionCall(name, input, namespace);
  };
  switch (action.kind) {
    case "command": {
      const escalation = { sandbox_permissions: "require_escalated", justification: "The script asks first." };
      return call("exec_command", { cmd: action.command, ...(action.needsApproval && escalation) });
    }
    case "edit":
      return call("apply_patch", `*** Begin Patch\n*** Add File: ${EDITED.name}\n+${EDITED.line}\n*** End Patch\n`);
    case "mcp":
      return call(action.tool, action.input, `mcp__${action.server}`);
    case "subagent":
      return functionCall("spawn_agent", { task_name: "greet", message: SUBTASK }, "collaboration");
    case "question":
    case "verdict":
      return undefined;
  }
}

function rateLimit(name: string, percent: number, minutes: number): Record<string, string> {
  return {
    [`x-codex-${name}-used-percent`]: String(percent),
    [`x-codex-${name}-window-minutes`]: String(minutes),
    [`x-codex-${name}-reset-at`]: String(Math.round(Date.now() / 1000) + minutes * 30),
  };
}

export const openai: Api<Body> = {
  headers: () => ({ ...rateLimit("primary", 20, 5 * 60), ...rateLimit("secondary", 35, 7 * 24 * 60) }),

  refusal: () => ({
    headers: { ...rateLimit("primary", 100, 5 * 60), ...rateLimit("secondary", 35, 7 * 24 * 60) },
    error: { type: "usage_limit_reached", resets_at: Math.round(Date.now() / 1000) + 3600 },
  }),

  read({ input, model, reasoning, text }) {
    // A subagent inherits the conversation, and gets its own task as an `agent_message`.
    const newest = input.findLast(
      ({ role, type }) => role === "user" || type === "agent_message" || type?.endsWith("_output"),
    );
    const history = input.flatMap(({ role, content }) => (role === "user" ? textsOf(content) : []));
    const prompt = textsOf(newest?.content).at(-1) ?? "";
    const briefing = input.flatMap(({ role, content }) => (role === "developer" ? textsOf(content) : [])).join("\n");
    return {
      prompt,
      history,
      images: imagesOf(newest?.content),
      briefing,
      model,
      effort: reasoning?.effort,
      isErrand: Boolean(text?.format) && !JSON.stringify(text).includes("verdict"),
    };
  },

  async *stream(body, { id, text, action }) {
    const message = { type: "message", role: "assistant", id: `msg_${id}` };
    yield { type: "response.created", response: { id: `resp_${id}` } };
    yield { type: "response.output_item.added", item: { ...message, content: [] } };
    let whole = "";
    for await (const delta of action?.kind === "verdict" ? [JSON.stringify(action.answer)] : text) {
      whole += delta;
      yield { type: "response.output_text.delta", item_id: message.id, delta };
    }
    yield { type: "response.output_item.done", item: { ...message, content: [{ type: "output_text", text: whole }] } };
    const call = action && toolCall(action, body);
    if (call) yield { type: "response.output_item.done", item: { ...call, call_id: `call_${id}` } };
    yield { type: "response.completed", response: { id: `resp_${id}`, usage: USAGE } };
  },
};
