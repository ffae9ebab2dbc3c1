// The lane strip, and how every tab follows the server.

import { expect, test } from "./support/test.ts";

test("lanes are grouped by repository, badged if Codex, and filtered", async ({ ui, hub, t }) => {
  await hub.addLane({ title: "Checkout" });
  await hub.addLane({ repo: "blog", title: "Dark mode", tool: "codex" });
  await hub.addWorktree({ title: "Sửa lỗi đăng nhập" });
  await ui.open("/");
  const titles = ui.strip.locator(".title");
  await expect(ui.strip.getByRole("heading")).toHaveText([/shop\s*2/, /blog\s*1/]);
  await expect(titles).toHaveText(["Checkout", "Sửa lỗi đăng nhập", "Dark mode"]);

  for (const [title, badges] of [
    ["Dark mode", ["Codex"]],
    ["Checkout", []],
  ] as [string, string[]][]) {
    await ui.chooseLane(title);
    await expect(ui.stripCard(title)).toHaveAttribute("aria-current", "page");
    await expect(ui.stripCard(title).locator(".badge")).toHaveText(badges);
    await expect(ui.laneCard.locator(".badge")).toHaveText(badges);
  }

  const filter = ui.strip.getByRole("searchbox");
  await filter.fill("DANG nhap");
  await expect(titles).toHaveText(["Sửa lỗi đăng nhập"]);
  await filter.fill("codex");
  await expect(titles).toHaveText(["Dark mode"]);
  await filter.fill("nothing like it");
  await expect(ui.strip).toContainText(t("strip-no-match"));
});

test("a second tab follows each change, and catches up after an outage", async ({ ui, hub, t, tmux, outage }) => {
  const other = await ui.anotherTab();
  await other.open("/");
  const lane = await hub.addLane({ title: "Checkout" });
  await other.chooseLane("Checkout");
  await ui.open(lane);

  await ui.button("start").click();
  await other.terminal.shows("stub ready");
  await ui.chooseFromLaneMenu("lane-edit");
  await ui.field("edit-title").fill("Payments");
  await ui.button("save").click();
  await expect(other.stripCard("Payments")).toContainText(t("lane-status", { status: "starting" }));
  await expect(other.page).toHaveTitle("Payments · AgentHub");

  await other.page.close();
  const pids = tmux.agentPids(lane);
  await outage(() => pids.forEach((pid) => void process.kill(pid, "SIGKILL")));
  await expect(ui.stripCard("Payments")).toContainText(t("run-failed", { code: 137 }));
  await hub.api("DELETE", `/lanes/${lane.id}`);
  await expect(ui.text("not-found-title")).toBeVisible();
  await expect(ui.text("strip-empty")).toBeVisible();
});

test("markup in a title, a prompt or a screen stays text", async ({ ui, hub, page }) => {
  const markup = '</script></title><b id="made">&amp;<!--';
  const lane = await hub.addLane({ title: markup });
  await hub.startRun(lane, { prompt: `SH:echo '${markup}'; exit 1` });
  await expect.poll(() => hub.runs(lane)).toMatchObject([{ status: "exited" }]);
  await ui.open(lane, "runs");
  expect(await (await page.request.get(page.url())).text()).not.toContain('<b id="made">');
  await expect(page).toHaveTitle(`${markup} · AgentHub`);
  await expect(ui.stripCard(markup)).toBeVisible();
  await expect(ui.history.locator(".prompt")).toContainText(markup);
  await expect(ui.history.locator(".screen")).toContainText(markup);
  await ui.chooseFromLaneMenu("lane-remove");
  await expect(ui.dialog.getByRole("heading")).toContainText(markup);
  await expect(page.locator("#made")).toHaveCount(0);
});
