// Files and commits in a repository or a lane, as its agent or its user would make them.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Home } from "./home.ts";

export type Files = Record<string, string | Buffer>;

export function write(directory: string, files: Files): void {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), contents);
  }
}

export function read(directory: string, name: string): string | undefined {
  return existsSync(join(directory, name)) ? readFileSync(join(directory, name), "utf8") : undefined;
}

export function commit(home: Home, directory: string, files: Files): void {
  write(directory, files);
  home.run("git", "-C", directory, "add", "--all");
  home.run("git", "-C", directory, "commit", "--message=Change");
}

export function subjects(home: Home, directory: string): string[] {
  return home.run("git", "-C", directory, "log", "--format=%s").split("\n");
}

/** A pipeline whose check passes once `sum.txt` says 4. */
export const GATED = `[pipelines.default]
stages = [
  { name = "implement" },
  { name = "test", check = "grep -qx 4 sum.txt || { echo \\"expected 4, got $(cat sum.txt)\\"; exit 1; }", retries = 3 },
  { name = "review", review = "other" },
  { name = "ship", approve = true },
]
`;
