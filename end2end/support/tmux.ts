// The tmux server of one test's home, and the processes under it.

import type { Home } from "./home.ts";

export class Tmux {
  constructor(private readonly home: Home) {}

  /** A tmux format, such as `#{pane_width}`, for a lane's agent. */
  show(lane: { id: number }, format: string): string {
    return this.#run("display-message", "-p", "-t", `=agenthub-lane-${lane.id}:`, format);
  }

  screen(lane: { id: number }): string {
    return this.#run("-u", "capture-pane", "-p", "-t", `=agenthub-lane-${lane.id}:`);
  }

  /** Types at a lane's agent, past AgentHub. */
  type(lane: { id: number }, text: string): void {
    this.#run("send-keys", "-l", "-t", `=agenthub-lane-${lane.id}:`, text);
  }

  /** Presses keys by their tmux names, past AgentHub. */
  press(lane: { id: number }, ...keys: string[]): void {
    this.#run("send-keys", "-t", `=agenthub-lane-${lane.id}:`, ...keys);
  }

  /** Pastes at a lane's agent, past AgentHub. */
  paste(lane: { id: number }, text: string): void {
    this.type(lane, `\x1b[200~${text}\x1b[201~`);
  }

  resize(lane: { id: number }, columns: number, rows: number): void {
    this.#run("resize-window", "-t", `=agenthub-lane-${lane.id}:`, "-x", String(columns), "-y", String(rows));
  }

  /** The cursor's line, with a `|` where the cursor is. */
  cursorLine(lane: { id: number }): string {
    const [column, row = ""] = this.show(lane, "#{cursor_x} #{cursor_y}").split(" ");
    const shown = this.#run("-u", "capture-pane", "-p", "-S", row, "-E", row, "-t", `=agenthub-lane-${lane.id}:`);
    const line = shown.replaceAll("\u00a0", " ").padEnd(Number(column));
    return `${line.slice(0, Number(column))}|${line.slice(Number(column))}`;
  }

  /** The pane's own process is AgentHub's launcher, and the agent is its child. */
  agentPids(lane: { id: number }): number[] {
    return this.#children().get(Number(this.show(lane, "#{pane_pid}"))) ?? [];
  }

  /** Ends tmux and everything under it with no warning, as a power cut would. */
  kill(): void {
    const server = this.#serverPid();
    if (!server) return;
    const children = this.#children();
    const family = (pid: number): number[] => [pid, ...(children.get(pid) ?? []).flatMap(family)];
    const pids = family(server);
    // All are frozen first, so that none sees another die and records it.
    for (const signal of ["SIGSTOP", "SIGKILL"]) {
      for (const pid of pids) {
        try {
          process.kill(pid, signal);
        } catch {
          // It has ended by itself.
        }
      }
    }
  }

  #serverPid(): number | undefined {
    try {
      return Number(this.#run("display-message", "-p", "#{pid}"));
    } catch {
      return undefined;
    }
  }

  #run(...args: string[]): string {
    return this.home.run("tmux", "-S", this.home.path(".agenthub/tmux.sock"), ...args);
  }

  #children(): Map<number, number[]> {
    const children = new Map<number, number[]>();
    for (const line of this.home.run("ps", "-A", "-o", "ppid=", "-o", "pid=").split("\n")) {
      const [parent, pid] = line.trim().split(/\s+/).map(Number);
      if (parent && pid) children.set(parent, [...(children.get(parent) ?? []), pid]);
    }
    return children;
  }
}
