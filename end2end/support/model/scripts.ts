// What the mock model does, chosen by how the newest prompt begins.
//
//   RUN:<command>  runs it, inside Codex's sandbox     ASK:<command>  runs it, once the user approves
//   EDIT           creates hello.txt                   MCP            calls `stage` on the MCP server `hub`
//   AGENT          gives a subagent a SLOW task        QUESTION       asks a multiple-choice question (Claude only)
//   SLOW           streams until `model.finish()`      LINES:<count>  answers with that many numbered lines
//   FAIL           answers with an API error           LIMIT          refuses, as at a usage limit
//   BG:<command>   runs it in the background (Claude)  VERDICT:<json> answers a review with that
//   anything else  answers with REPLY

export const REPLY = "The mock model is done.";
export const FAILURE = "The mock model was told to fail.";
export const EDITED = { name: "hello.txt", line: "hello" };
export const SUBTASK = "SLOW: greet the main agent.";

export type Action =
  | { kind: "command"; command: string; needsApproval: boolean; inBackground: boolean }
  | { kind: "edit" }
  | { kind: "mcp"; server: string; tool: string; input: object }
  | { kind: "subagent" }
  | { kind: "verdict"; answer: object }
  | { kind: "question"; question: string; options: string[] };

export type Script = Action | { kind: "say"; text: string } | { kind: "slow" } | { kind: "fail" } | { kind: "limit" };

/** The answer to a CLI's own errands, which ask for a session's title as JSON. */
export const ERRAND: Script = { kind: "say", text: JSON.stringify({ title: "A scripted session" }) };

export function scriptFor(prompt: string): Script {
  const [, keyword, argument = ""] = /^([A-Z]+)(?::(.*))?/.exec(prompt.trim()) ?? [];
  switch (keyword) {
    case "RUN":
    case "ASK":
    case "BG":
      return { kind: "command", command: argument, needsApproval: keyword === "ASK", inBackground: keyword === "BG" };
    case "EDIT":
      return { kind: "edit" };
    case "MCP":
      return { kind: "mcp", server: "hub", tool: "stage", input: { stage: "review" } };
    case "AGENT":
      return { kind: "subagent" };
    case "QUESTION":
      return { kind: "question", question: "Which database?", options: ["SQLite", "Postgres"] };
    case "VERDICT":
      return { kind: "verdict", answer: JSON.parse(argument) };
    case "SLOW":
      return { kind: "slow" };
    case "LINES":
      return { kind: "say", text: Array.from({ length: Number(argument) }, (_, n) => `- row ${n + 1}.`).join("\n") };
    case "FAIL":
      return { kind: "fail" };
    case "LIMIT":
      return { kind: "limit" };
    default:
      return { kind: "say", text: REPLY };
  }
}
