// The Analytics page, from transcripts that the tests write.

import { readFileSync } from "node:fs";
import { expect, test } from "./support/test.ts";
import { ClaudeTranscript, CodexTranscript } from "./support/transcripts.ts";

test.use({ clis: "none", timezoneId: "Asia/Ho_Chi_Minh" });

test("usage is by the browser's days, and exports as it is filtered", async ({ ui, home, page }) => {
  const [days, figures] = [page.locator(".day-chart").getByRole("img"), page.locator(".figures dd")];
  const download = async (format: string): Promise<string> => {
    const started = page.waitForEvent("download");
    await page.getByRole("link", { name: `Export as ${format}` }).click();
    const file = await started;
    expect(file.suggestedFilename()).toBe(`usage.${format.toLowerCase()}`);
    return readFileSync(await file.path(), "utf8");
  };
  await ui.open("/analytics");
  await expect(ui.text("usage-none")).toBeVisible();
  const [shop, api] = [home.path("shop"), home.path("api")];
  // In UTC, all three are on 1 March.
  new ClaudeTranscript(home, { cwd: shop, at: new Date("2026-03-01T16:59Z") }).turn("Before midnight", "Done.");
  new ClaudeTranscript(home, { cwd: api, at: new Date("2026-03-01T17:01Z") }).turn("After", "One.").reply("Two.");
  new CodexTranscript(home, { cwd: api, at: new Date("2026-03-01T18:00Z"), model: "=1+1" }).turn("After", "Done.");
  await expect(figures).toContainText(["$1.35", "710.0k"]);
  await expect(days.first()).toHaveAccessibleName("Mar 1, 2026: $0.45 · 200.0k tokens");
  await expect(days.last()).toHaveAccessibleName("Mar 2, 2026: $0.90 + unpriced · 510.0k tokens");
  await ui.link("usage-token-count").click();
  await expect(ui.text("usage-chart", { of: "tokens" })).toBeVisible();

  await ui.field("project").selectOption(shop);
  await expect(figures).toContainText(["$0.45", "200.0k"]);
  await ui.field("project").selectOption("");
  await ui.field("since").fill("2026-03-02");
  await expect(figures).toContainText(["$0.90", "510.0k"]);
  const exported: { tool: string }[] = JSON.parse(await download("JSON")).rows;
  expect(exported.sort((a, b) => a.tool.localeCompare(b.tool))).toMatchObject([
    { day: "2026-03-02", tool: "claude", project: api, responses: 2, cost_usd: expect.closeTo(0.9) },
    { day: "2026-03-02", tool: "codex", model: "=1+1", cost_usd: null, unpriced_tokens: 110_000 },
  ]);
  await ui.field("tool").selectOption("codex");
  await expect(figures).toContainText(["unpriced", "110.0k"]);
  const [header, ...rows] = (await download("CSV")).trim().split(/\r?\n/);
  expect(header).toContain("cost_usd");
  expect(rows).toEqual([expect.stringMatching(/2026-03-02.*,"?'=1\+1/)]);
});

test("a price is checked, applied and taken away, and bad lines are shown", async ({ ui, home, page, t }) => {
  const session = new CodexTranscript(home, { cwd: home.path("shop") });
  session.turn("One", "Done.").append('{"type":"token_usage_record",').turn("Two", "Done.");
  const [row, error] = [ui.usageBy("model"), ui.dialog.locator(".error")];
  await ui.open("/analytics");
  await expect(ui.text("usage-unpriced", { tokens: "220.0k" })).toBeVisible();
  await ui.text("usage-faults", { lines: 1, files: 0 }).click();
  await expect(page.locator(".faults li")).toContainText(`${session.id}.jsonl (1)`);

  await row.getByRole("link", { name: "Set price" }).click();
  await expect(ui.dialog).toHaveAccessibleName("Price of gpt-unlisted");
  for (const input of ["", "-1", "ten"]) {
    await ui.savePrice("1,250", "50", "1", "0");
    await expect(error).toHaveText(t("error-price-ambiguous", { value: "1,250" }));
    await ui.savePrice(input, "50", "1", "0");
    await expect(error).toHaveText(t("error-price"));
  }
  await ui.savePrice("$2,5", "50", "1", "0");
  await expect(row).toContainText("$1.50");
  await expect(page.locator(".report .warning")).toBeHidden();

  await row.getByRole("link", { name: "Your price" }).click();
  await expect(ui.field("input")).toHaveValue("2.5");
  await ui.savePrice("", "", "", "");
  await expect(row).toContainText("unpriced");

  home.write(".agenthub/config.toml", "[prices.gpt-unlisted]\ninput = 10\noutput = 0\ncache_read = 0\ncache_write = 0");
  await ui.reload();
  await expect(row).toContainText("$2.00");
  await row.getByRole("link").click();
  await expect(ui.field("input")).toHaveValue("10");
  await ui.button("save").click();
  await expect(error).toHaveText(t("error-price-in-config", { model: "gpt-unlisted" }));
});
