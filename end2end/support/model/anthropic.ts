// The Messages API, as Claude Code uses it.

import { type Api, type Content, imagesOf, type ServerEvent, textsOf } from "./api.ts";
import { type Action, EDITED, SUBTASK } from "./scripts.ts";

interface Body {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: unknown[];
  output_config?: { effort?: string };
}

const USAGE = { input_tokens: 120, cache_creation_input_tokens: 1000, cache_read_input_tokens: 9000 };

function toolCall(action: Action, body: Body): [name: string, input: object] {
  switch (action.kind) {
    case "command":
      return [
        "Bash",
        {
          command: action.command,
          description: "A scripted command",
          ...(action.inBackground && { run_in_background: true }),
        },
      ];
    case "edit": {
      const directory = /working directory: ([^\s"\\]+)/i.exec(JSON.stringify(body))?.[1];
      return ["Write", { file_path: `${directory}/${EDITED.name}`, content: `${EDITED.line}\n` }];
    }
    case "mcp":
      return [`mcp__${action.server}__${action.tool}`, action.input];
    case "verdict":
      return ["StructuredOutput", action.answer];
    case "subagent":
      return ["Agent", { subagent_type: "general-purpose", description: "A scripted subtask", prompt: SUBTASK }];
    case "question": {
      const options = action.options.map((label) => ({ label, description: `Use ${label}` }));
      const question = { header: "Choice", question: action.question, options, multiSelect: false };
      return ["AskUserQuestion", { questions: [question] }];
    }
  }
}

function* wholeBlock(index: number, block: object, ...deltas: object[]): Iterable<ServerEvent> {
  yield { type: "content_block_start", index, content_block: block };
  for (const delta of deltas) yield { type: "content_block_delta", index, delta };
  yield { type: "content_block_stop", index };
}

export const anthropic: Api<Body> = {
  headers: (id) => ({ "request-id": `req_${id}` }),

  refusal: () => ({
    headers: {
      "x-should-retry": "false",
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
      "anthropic-ratelimit-unified-reset": String(Math.round(Date.now() / 1000) + 3600),
    },
    error: { type: "rate_limit_error", message: "The allowance is used up." },
  }),

  read({ system, messages, model, tools, output_config }) {
    const own = messages.filter(({ role }) => role === "user");
    const said = own.map(({ content }) => textsOf(content).filter((text) => !text.startsWith("<system-reminder>")));
    const prompt = said.at(-1)?.at(-1) ?? "";
    return {
      prompt,
      history: said.flat(),
      images: imagesOf(own.at(-1)?.content),
      briefing: textsOf(system ?? "").join("\n"),
      model,
      effort: output_config?.effort,
      isErrand: !tools?.length,
    };
  },

  async *stream(body, { id, text, action }) {
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model: body.model, content: [] };
    yield { type: "message_start", message: { ...message, usage: { ...USAGE, output_tokens: 1 } } };
    yield { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } };
    for await (const piece of text) {
      yield { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: piece } };
    }
    yield { type: "content_block_stop", index: 0 };
    if (action) {
      const [name, input] = toolCall(action, body);
      const delta = { type: "input_json_delta", partial_json: JSON.stringify(input) };
      yield* wholeBlock(1, { type: "tool_use", id: `toolu_${id}`, name, input: {} }, delta);
    }
    const stop_reason = action ? "tool_use" : "end_turn";
    yield { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 40 } };
    yield { type: "message_stop" };
  },
};
