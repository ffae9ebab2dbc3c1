// A newcomer's first hour, with the real CLIs.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { REPLY } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test.use({ clis: "real", signedIn: false });

test("two agents are started, answered, and found again after the server is killed @everywhere", async ({
  ui,
  t,
  hub,
  home,
  tmux,
  outage,
}) => {
  const agents = [
    { name: "Codex", repo: home.repo("api"), title: "Upgrade the SDK", question: /Yes, proceed/, yes: "y" },
    { name: "Claude Code", repo: home.repo("web"), title: "Sửa lỗi đăng nhập", question: /to proceed\?/, yes: "1" },
  ];
  await ui.open(hub.printedLink);

  for (const { name, repo, title, question, yes } of agents) {
    await test.step(`add a ${name} lane, start it and approve its command`, async () => {
      await ui.openAddLane();
      await ui.dialog.getByRole("radio", { name }).check();
      await ui.field("add-path").fill(repo);
      await ui.field("add-title").fill(title);
      await ui.button("add-lane", ui.dialog).click();

      await ui.field("run-prompt").fill("ASK:touch proof.txt");
      if (name === "Claude Code") await ui.field("run-permission").selectOption("manual");
      await ui.button("start").click();
      await ui.terminal.shows(question);
      expect(existsSync(join(repo, "proof.txt"))).toBe(false);
      await ui.terminal.type(yes);
      await ui.terminal.shows(REPLY);
      expect(existsSync(join(repo, "proof.txt"))).toBe(true);
    });
  }

  const lanes = await hub.lanes();
  const pids = lanes.map((lane) => tmux.agentPids(lane));
  expect(pids.flat()).toHaveLength(2);
  await outage(() => ui.terminal.isInState("lost"));
  await ui.terminal.type("still here");
  await ui.terminal.shows("still here");
  expect(lanes.map((lane) => tmux.agentPids(lane))).toEqual(pids);

  for (const { name, title } of agents) {
    await ui.chooseLane(title);
    await ui.hasStatus("idle");
    await ui.terminal.shows(REPLY);
    await ui.chooseTab("runs-title");
    await expect(ui.history).toHaveCount(1);
    for (const text of [name, "ASK:touch proof.txt", t("run-status", { status: "running" })]) {
      await expect(ui.history.locator("summary")).toContainText(text);
    }
  }
});
