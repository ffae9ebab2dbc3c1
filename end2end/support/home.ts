// A throwaway HOME, and the only environment that the server and its agents get.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const TOOLS = ["claude", "codex"] as const;
export type Tool = (typeof TOOLS)[number];
export type Clis = "stub" | "real" | "none";

const FAKE_KEY = "sk-ant-not-a-key-0123456789-0123456789";
/** The whole PATH is links to these, so that a claude or codex of the developer's own can never be started. */
const PROGRAMS = "cat env git grep ls mkdir mkfifo mv ps rm sed seq sh sleep stty tmux touch tr uname".split(" ");

function locate(program: string): string {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, program));
  const found = candidates.find((path) => fs.existsSync(path));
  if (!found) throw new Error(`The browser tests need ${program} on the PATH.`);
  return found;
}

export class Home {
  // Codex objects to a home under /tmp, and a socket's path has to be short.
  readonly root = fs.realpathSync(fs.mkdtempSync("/var/tmp/ah-"));
  readonly env: Record<string, string>;
  readonly #trusted: string[] = [];

  constructor(private readonly modelUrl: string) {
    this.env = {
      HOME: this.root,
      PATH: this.path("bin"),
      SHELL: this.path("bin/bash"),
      TMPDIR: this.path("tmp"),
      CLAUDE_CONFIG_DIR: this.path(".claude"),
      CODEX_HOME: this.path(".codex"),
      GIT_CONFIG_NOSYSTEM: "1",
      ANTHROPIC_API_KEY: FAKE_KEY,
      ANTHROPIC_BASE_URL: modelUrl,
      MOCK_MODEL_KEY: FAKE_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
    };
    fs.mkdirSync(this.path("tmp"));
    // The system's profile would put its own directories on the PATH.
    this.write("bin/bash", `#!/bin/sh\nPS1='ready$ ' exec '${locate("bash")}' --noprofile --norc "$@"\n`, 0o755);
    for (const program of PROGRAMS) fs.symlinkSync(locate(program), this.path("bin", program));
    fs.symlinkSync(process.execPath, this.path("bin/node"));
    this.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
    this.#configureClis();
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  write(name: string, text: string, mode?: number): void {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text, { mode });
  }

  run(program: string, ...args: string[]): string {
    return execFileSync(program, args, { env: this.env, cwd: this.root, encoding: "utf8", stdio: "pipe" }).trim();
  }

  install(clis: Clis): void {
    if (clis === "none") return;
    for (const tool of TOOLS) {
      const source = clis === "real" ? `../../node_modules/.bin/${tool}` : "stub-cli.sh";
      fs.symlinkSync(fileURLToPath(new URL(source, import.meta.url)), this.path("bin", tool));
    }
  }

  /** `~/code/<name>`: a repository with one commit, which both CLIs trust. Made on first use. */
  repo(name: string): string {
    const path = this.path("code", name);
    if (this.#trusted.includes(path)) return path;
    this.write(`code/${name}/README.md`, `# ${name}\n`);
    this.run("git", "-C", path, "init", "--initial-branch=main");
    this.run("git", "-C", path, "add", ".");
    this.run("git", "-C", path, "commit", "--message=Begin");
    this.#trusted.push(path);
    this.#configureClis();
    return path;
  }

  /** Lets Claude run commands without asking, as Codex does in its sandbox. */
  allowCommands(): void {
    this.write(".claude/settings.json", JSON.stringify({ permissions: { allow: ["Bash"] } }));
  }

  /** The arguments of a lane's stub, at its latest start. */
  stubArguments(lane: { id: number }): string[] {
    return fs
      .readFileSync(this.path(`stub-${lane.id}.argv`), "utf8")
      .split("\0")
      .slice(0, -1);
  }

  /** All that a lane's stub has been sent. */
  stubInput(lane: { id: number }): string {
    return fs.readFileSync(this.path(`stub-${lane.id}.stdin`), "utf8");
  }

  remove(): void {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  #configureClis(): void {
    const claude = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [FAKE_KEY.slice(-20)] },
      projects: Object.fromEntries(this.#trusted.map((path) => [path, { hasTrustDialogAccepted: true }])),
    };
    const codex = [
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      'model_provider = "mock"',
      "[model_providers.mock]",
      'name = "Mock"',
      'wire_api = "responses"',
      'env_key = "MOCK_MODEL_KEY"',
      `base_url = "${this.modelUrl}/v1"`,
      ...this.#trusted.map((path) => `[projects."${path}"]\ntrust_level = "trusted"`),
    ];
    this.write(".claude/.claude.json", JSON.stringify(claude));
    this.write(".codex/config.toml", `${codex.join("\n")}\n`);
  }
}
