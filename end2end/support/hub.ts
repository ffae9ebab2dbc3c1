// One test's AgentHub server, and its REST API for setting a scene and checking the outcome.

import { type ChildProcess, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Home, Tool } from "./home.ts";

export const BINARY = resolve(process.env.AGENTHUB_BIN ?? "target/debug/agenthub");

export interface Lane {
  id: number;
  title: string;
  cwd: string;
  branch: string | null;
  status: string;
  session_id: string | null;
  request: { id: string } | null;
}

export interface Run {
  status: string;
  session_id: string | null;
}

interface NewLane {
  base?: string;
  repo?: string;
  title?: string;
  tool?: Tool;
}

export class Hub {
  /** The sign-in link that the server printed when it last started. */
  printedLink = "";
  log = "";
  #port = 0;
  #process?: ChildProcess;

  constructor(private readonly home: Home) {}

  get url(): string {
    return `http://127.0.0.1:${this.#port}`;
  }

  /** Starts the server, on the port that it had before if it has run already. */
  async start(): Promise<void> {
    const isFirst = this.#port === 0;
    // Below the ports that the system hands out, so that no connection takes it while the server is down.
    if (isFirst) this.#port = randomInt(10_000, 32_000);
    const server = spawn(BINARY, ["serve", "--bind", `127.0.0.1:${this.#port}`], { env: this.home.env });
    this.#process = server;
    let output = "";
    const link = await new Promise<string | undefined>((done, fail) => {
      const read = (chunk: Buffer): void => {
        output += chunk;
        this.log += chunk;
        const printed = /(http:\S+code=\S+)\n/.exec(output);
        if (printed) done(printed[1]);
      };
      server.stdout.on("data", read);
      server.stderr.on("data", read);
      server.on("error", fail).on("close", () => done(undefined));
    });
    if (link) {
      this.printedLink = link;
    } else if (isFirst && output.includes("in use")) {
      this.#port = 0;
      await this.start();
    } else {
      throw new Error(`The server didn't start: ${output}`);
    }
  }

  async kill(): Promise<void> {
    const server = this.#process;
    if (server?.kill("SIGKILL")) await once(server, "exit");
  }

  async api<T>(method: string, path: string, body?: object): Promise<T> {
    const token = readFileSync(this.home.path(".agenthub/token"), "utf8").trim();
    // A kept connection wouldn't outlive a restart.
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json", connection: "close" };
    const response = await fetch(`${this.url}/api${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return (await response.json()) as T;
  }

  async addLane({ repo = "shop", ...fields }: NewLane = {}): Promise<Lane> {
    return (await this.api<{ lane: Lane }>("POST", "/lanes/ensure", { cwd: this.home.repo(repo), ...fields })).lane;
  }

  async addWorktree({ repo = "shop", ...fields }: NewLane = {}): Promise<Lane> {
    const request = { sourceRepo: this.home.repo(repo), ...fields };
    return (await this.api<{ lane: Lane }>("POST", "/lanes/worktree", request)).lane;
  }

  async startRun(lane: Lane, request: object = {}): Promise<void> {
    await this.api("POST", `/lanes/${lane.id}/start`, request);
  }

  async stopRun(lane: Lane): Promise<void> {
    await this.api("POST", `/lanes/${lane.id}/stop`, {});
  }

  /** Returns once the agent is idle with nothing queued, needs the user, or has ended. */
  async settled(lane: Lane): Promise<void> {
    await this.api("GET", `/lanes/${lane.id}/wait`);
  }

  async lanes(): Promise<Lane[]> {
    return (await this.api<{ lanes: Lane[] }>("GET", "/lanes")).lanes;
  }

  async lane({ id }: Lane): Promise<Lane> {
    return (await this.api<{ lane: Lane }>("GET", `/lanes/${id}`)).lane;
  }

  /** Newest first. */
  async runs(lane: Lane): Promise<Run[]> {
    return (await this.api<{ runs: Run[] }>("GET", `/run/history?laneId=${lane.id}`)).runs;
  }
}
