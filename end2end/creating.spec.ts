// Cancelling a lane that is stuck being created, and what the trash says before it deletes commits.

import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "./support/inspect.ts";
import { expect, test } from "./support/test.ts";

test("a stuck creation is cancelled, and the trash names its commits @everywhere", async ({ ui, hub, home, t }) => {
  const repo = home.repo("shop");
  const hook = join(repo, ".git/hooks/post-checkout");
  writeFileSync(hook, "#!/bin/sh\nwhile [ -d ~ ]; do sleep 0.1; done\n");
  chmodSync(hook, 0o755);
  const refusal = hub.addWorktree({ title: "Upgrade the router" }).catch((error: Error) => error.message);
  await ui.open("/");
  await expect(ui.stripCard("Upgrade the router")).toContainText(t("operation-step", { step: "hooks" }));
  await ui.chooseLane("Upgrade the router");
  await ui.hasStatus("creating");
  await inspect(ui.page, "creating");
  await ui.button("cancel", ui.laneCard).click();
  expect(await refusal).toContain("ECANCELLED");
  await expect(ui.text("welcome-title")).toBeVisible();

  rmSync(hook);
  home.run("git", "-C", repo, "branch", "release");
  const lane = await hub.addWorktree({ title: "Spike" });
  await ui.open(lane);
  await ui.chooseFromLaneMenu("lane-edit");
  await expect(ui.field("edit-base")).toHaveValue("main");
  await inspect(ui.page, "edit-base");
  await ui.field("edit-base").fill("");
  await expect(ui.suggestions("edit-base")).toHaveText([/main|release/, /main|release/]);

  home.run("git", "-C", lane.cwd, "switch", "--detach");
  home.run("git", "-C", lane.cwd, "commit", "--allow-empty", "--message=Try a second cache in front of the catalogue");
  await hub.api("DELETE", `/lanes/${lane.id}?force=true`);
  await ui.open("/trash");
  await ui.button("trash-delete").click();
  await expect(ui.dialog).toContainText(/Spike.*[0-9a-f]{7} Try a second cache/);
  await inspect(ui.page, "trash-commits");
  await ui.button("trash-confirm").click();
  await expect(ui.text("trash-none")).toBeVisible();
});
