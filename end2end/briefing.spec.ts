// What an agent knows of its stages when it begins on a start prompt.

import { TOOLS } from "./support/home.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real" });

for (const tool of TOOLS) {
  test(`${tool}: the briefing comes with the start prompt`, async ({ hub, model }) => {
    await hub.startRun(await hub.addLane({ tool }), { prompt: "Hello" });
    await expect.poll(() => model.turns.length).toBe(1);
    expect(model.turns[0]?.briefing).toContain("in order: plan, implement, test, review, ship.");
  });
}
