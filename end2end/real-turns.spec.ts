// Turns other than a plain answer, with the real CLIs: an edit, an interruption and an API error.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TOOLS } from "./support/home.ts";
import { EDITED, FAILURE, REPLY } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real" });

for (const tool of TOOLS) {
  test(`${tool} edits a file, is interrupted in a slow answer, and shows an API error`, async ({ ui, hub, model }) => {
    const lane = await hub.addLane({ tool });
    const play = async (prompt: string, sign: string): Promise<void> => {
      await hub.startRun(lane, { prompt, permissionMode: "acceptEdits", sandbox: "workspace-write" });
      await expect.poll(() => model.prompts).toContain(prompt);
      await ui.terminal.shows(sign);
    };
    await ui.open(lane);
    await play("EDIT", REPLY);
    expect(readFileSync(join(lane.cwd, EDITED.name), "utf8")).toBe(`${EDITED.line}\n`);
    await hub.stopRun(lane);
    await play("SLOW", "Still going.");
    await ui.button("interrupt").click();
    await ui.terminal.shows(/interrupted/i);
    await hub.stopRun(lane);
    await play("FAIL", FAILURE);
  });
}
