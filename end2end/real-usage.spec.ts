// Conversations, costs, resuming and usage limits, from what the real CLIs write.

import { readdirSync, readFileSync } from "node:fs";
import { type Home, TOOLS } from "./support/home.ts";
import type { Lane } from "./support/hub.ts";
import { inspect } from "./support/inspect.ts";
import { REPLY } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real" });

const PRICE = ["1000", "5000", "100", "1250"] as const;
/** What the mock's usage for one response comes to at that price. */
const RESPONSE_COST = { claude: 0.12 + 0.2 + 0.9 + 1.25, codex: 0.8 + 0.45 + 0.4 + 0.25 };

const dollars = (amount: number): string => `$${amount.toFixed(2)}`;

/** The total that Claude wrote as it exited. */
function recordedCost(home: Home, lane: Lane): number {
  const [project = ""] = readdirSync(home.path(".claude/projects"));
  const lines = readFileSync(home.path(".claude/projects", project, `${lane.session_id}.jsonl`), "utf8").split("\n");
  return JSON.parse(lines.findLast((line) => line.includes('"cost-state"')) ?? "{}").totalCostUSD ?? 0;
}

for (const tool of TOOLS) {
  test(`${tool}: a lane's session is read, priced and resumed`, async ({ ui, hub, home, model, page }) => {
    const lane = await hub.addLane({ tool });
    const [laneCost, today] = [ui.laneCard.locator(".cost"), page.locator(".today:visible")];
    const cost = (responses: number): string => dollars(responses * RESPONSE_COST[tool]);
    const first = "RUN:cat README.md";
    const resumeWith = async (prompt: string, earlier: string): Promise<void> => {
      await ui.field("run-prompt").fill(prompt);
      await ui.button("start").click();
      await expect.poll(() => model.prompts.at(-1)).toBe(prompt);
      expect(model.turns.at(-1)?.history).toEqual(expect.arrayContaining([first, earlier]));
      await hub.settled(lane);
    };
    await ui.open(lane, "conversation");
    await expect(ui.text("conversation-none")).toBeVisible();
    await ui.chooseTab("tab-console");
    await hub.startRun(lane, { prompt: first, sandbox: "workspace-write" });
    await ui.terminal.shows(REPLY);
    await ui.hasStatus("idle");
    await ui.chooseTab("tab-conversation");
    await expect(ui.entries).toContainText([first, "On it.", "cat README.md", REPLY]);
    const call = ui.conversation.locator("[data-speaker=tool]");
    await expect(call.getByText("# shop")).toBeHidden();
    await call.locator("summary").click();
    await ui.send("And then?");
    await expect(ui.entries).toContainText([REPLY, "And then?", REPLY]);
    await expect(call.getByText("# shop")).toBeVisible();

    // Each CLI's default model is newer than the catalogue.
    await expect(laneCost).toHaveText("unpriced");
    await expect(today).toHaveText("Today: unpriced");
    await ui.hasStatus("idle");
    await ui.button("stop").click();
    await ui.hasStatus("stopped");
    if (tool === "claude") {
      const stopped = await hub.lane(lane);
      await expect.poll(() => recordedCost(home, stopped)).toBeGreaterThan(0.005);
      await expect(laneCost).toHaveText(dollars(recordedCost(home, stopped)));
    }
    await today.click();
    await ui.usageBy("model").getByRole("link", { name: "Set price" }).click();
    await ui.savePrice(...PRICE);
    await expect(today).toHaveText(`Today: ${cost(3)}`);
    await expect(ui.usageBy("lane")).toContainText([cost(3)]);

    await ui.chooseLane("shop");
    await expect(laneCost).toHaveText(cost(3));
    const choices = ui.field("run-session").locator("option");
    await expect(choices).toHaveText(["None", / ago · \$.+ · (A scripted session|RUN:cat README.md)$/]);
    await expect(choices.last()).toContainText(cost(3));
    await ui.field("run-session").selectOption({ index: 1 });
    await resumeWith("From the picker", "And then?");
    await hub.stopRun(lane);
    await ui.hasStatus("stopped");

    await ui.goTo("sessions-title");
    await ui.sessions.click();
    await ui.link("session-resume").click();
    await ui.button("session-resume-next").click();
    await resumeWith("From its page", "From the picker");
    await ui.chooseTab("runs-title");
    await expect(ui.history).toContainText([cost(1), cost(1), cost(3)]);
    await expect(laneCost).toHaveText(cost(5));
    await expect(today).toHaveText(`Today: ${cost(5)}`);
  });

  test(`${tool}: a usage limit shows, and holds the queue until Send`, async ({ ui, hub, model, page }) => {
    const lane = await hub.addLane({ tool });
    await hub.startRun(lane, { prompt: "SLOW" });
    await ui.open(lane);
    await ui.terminal.shows("Still going.");
    for (const text of ["LIMIT", "Later"]) await ui.send(text);
    model.finish();
    await ui.hasStatus("limited");
    await expect(ui.text("message-held", { status: "limited" })).toBeVisible();
    await inspect(page, `limited-${tool}`);

    if (tool === "codex") {
      await expect(page.getByRole("banner").getByRole("meter")).toHaveAccessibleName(
        /^Codex · 5 h: 100% used · resets/,
      );
      await ui.goTo("analytics-title");
      await expect(page.locator(".limits label")).toContainText([/5 h.*100% used · resets/, /35% used · resets/]);
      await page.goBack();
    }
    expect(model.prompts).not.toContain("Later");
    await ui.button("message-send", ui.queue).click();
    await expect.poll(() => model.prompts.at(-1)).toBe("Later");
    await ui.hasStatus("idle");
    await expect(ui.queue).toHaveCount(0);
  });
}
