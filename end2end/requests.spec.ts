// Answering the real CLIs from the strip, with no console open.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { TOOLS } from "./support/home.ts";
import { inspect } from "./support/inspect.ts";
import { EDITED } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real" });

for (const tool of TOOLS) {
  test(`${tool}: commands and edits are shown whole, and allowed or denied in place`, async ({ ui, hub, tmux }) => {
    const lane = await hub.addLane({ tool });
    const exists = (name: string): boolean => existsSync(join(lane.cwd, name));
    const becomes = (status: string) => expect.poll(async () => (await hub.lane(lane)).status).toBe(status);
    const request = ui.request("shop");
    const start = (prompt: string) => hub.startRun(lane, { prompt, permissionMode: "manual", sandbox: "read-only" });
    await start("ASK:touch denied");
    await ui.open("/");

    await expect(request).toContainText("touch denied");
    await expect(ui.button("request-allow")).toBeVisible();
    const denied = (await hub.lane(lane)).request?.id;
    await ui.button("request-deny").click();
    await becomes("idle");

    // Codex cuts this short on its screen. Claude wraps it, and at that length would show none of it.
    const long = `touch allowed; echo ${Array.from({ length: tool === "codex" ? 1500 : 250 }, (_, n) => n).join(" ")}`;
    await hub.stopRun(lane);
    await start(`ASK:${long}`);
    await expect(request).toContainText(long);
    const stale = hub.api("POST", `/lanes/${lane.id}/answer`, { requestId: denied, choice: "allow" });
    await expect(stale).rejects.toThrow(/409.*ESTALE/);
    expect(exists("allowed")).toBe(false);
    await ui.button("request-allow").dblclick();
    await becomes("idle");
    expect([exists("allowed"), exists("denied")]).toEqual([true, false]);
    expect(tmux.screen(lane)).not.toMatch(/^[❯›]\s1\s*$/m);

    await hub.api("POST", `/lanes/${lane.id}/message`, { text: "EDIT" });
    await expect(request).toContainText(EDITED.name);
    await expect(request).toContainText(`+${EDITED.line}`);
    await ui.button("request-allow").click();
    await becomes("idle");
    expect(exists(EDITED.name)).toBe(true);
  });
}

test("a question offers its own options and no Allow, and the longest wait is first @everywhere", async ({
  ui,
  hub,
  tmux,
}) => {
  const second = await hub.addLane({ repo: "api", tool: "codex" });
  const first = await hub.addLane({ repo: "web" });
  await ui.open("/");
  await hub.startRun(first, { prompt: "QUESTION", permissionMode: "manual" });
  await expect(ui.request("web")).toContainText("Which database?");
  await hub.startRun(second, { prompt: "ASK:npm install stripe@19", sandbox: "workspace-write" });
  await expect(ui.request("api")).toContainText("npm install stripe@19");
  await expect(ui.strip.locator(".needs-you .title")).toHaveText(["web", "api"]);
  await inspect(ui.page, "needs-you");

  await expect(ui.button("request-allow", ui.request("web"))).toHaveCount(0);
  const allow = { requestId: (await hub.lane(first)).request?.id, choice: "allow" };
  await expect(hub.api("POST", `/lanes/${first.id}/answer`, allow)).rejects.toThrow(/EBADCHOICE/);
  await ui.request("web").getByRole("button", { name: "Postgres", exact: true }).click();
  await expect.poll(() => tmux.screen(first)).toMatch(/→ Postgres/);
});
