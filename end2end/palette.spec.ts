// The command palette, by keyboard alone.

import { SIGNED_OUT } from "./support/complaints.ts";
import { REPLY } from "./support/model/scripts.ts";
import { expect, test } from "./support/test.ts";

test("it finds a lane without its accents, and leaves Ctrl+K to a terminal", async ({ ui, hub, home, page }) => {
  const { keyboard } = page;
  const first = await hub.addWorktree({ title: "Sửa lỗi đăng nhập", repo: "web" });
  const second = await hub.addLane({ title: "Trang Đăng ký" });
  await hub.startRun(second);
  await ui.open("/");
  await keyboard.press("Control+k");
  await keyboard.type("zzz\n");
  await expect(ui.text("palette-none")).toBeVisible();
  await keyboard.press("Escape");
  await expect(ui.dialog).toBeHidden();

  await ui.command("LOI dang");
  await expect(page).toHaveURL(`/lanes/${first.id}`);
  await keyboard.press("Meta+k");
  await keyboard.type("dang");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp"]) await keyboard.press(key);
  await expect(ui.dialog.getByRole("option", { selected: true })).toContainText(second.title);
  await keyboard.press("Enter");
  await ui.terminal.shows("stub ready");

  await ui.terminal.input.press("Control+k");
  await expect.poll(() => home.stubInput(second)).toBe("\v");
  await expect(ui.dialog).toBeHidden();
  await keyboard.press("Shift+Escape");
  await ui.command("overview");
  await expect(page).toHaveURL("/overview");
});

test("it acts on this lane, on another, and on the app", async ({ ui, t, hub, home, page, complaints }) => {
  const [other, here] = [await hub.addLane({ repo: "search" }), await hub.addLane()];
  for (const lane of [other, here]) await hub.startRun(lane);
  await ui.open(here, "runs");
  await ui.command("stage review");
  await expect(ui.stage).toContainText("Review");
  await ui.command("stage test search");
  await expect(ui.stripCard("search")).toContainText("Test");
  await ui.command("copy search");
  await expect.poll(() => ui.clipboard()).toBe(other.cwd);
  await ui.command("interrupt search");
  await expect.poll(() => home.stubInput(other)).toBe("\x1b");
  await ui.command("stop");
  await ui.hasStatus("stopped");
  await expect(ui.stripCard("search")).not.toContainText("Stopped");
  await ui.command("stop search");
  await expect(ui.stripCard("search")).toContainText("Stopped");

  await ui.command("rename search");
  await expect(ui.field("edit-title")).toBeFocused();
  await page.keyboard.type("Renamed\n");
  await expect(ui.laneCard.getByRole("heading")).toHaveText("Renamed");
  await expect(ui.dialog).toBeHidden();
  const dialogs = {
    "remove shop": t("remove-title", { title: "shop" }),
    "add lane": t("add-lane"),
    notifications: t("alerts-title"),
    device: t("invite-title"),
  };
  for (const [words, title] of Object.entries(dialogs)) {
    await ui.command(words);
    await expect(ui.dialog).toHaveAccessibleName(title);
    await ui.button("cancel").or(ui.button("close")).press("Enter");
    await expect(ui.dialog).toBeHidden();
  }

  await ui.command("tieng viet");
  await expect(page.locator("html")).toHaveAttribute("lang", "vi");
  await complaints.expecting(SIGNED_OUT, async () => {
    await ui.command("dang xuat");
    await expect(page).toHaveURL("/signin");
  });
});

test("it opens a lane in the editor", async ({ ui, hub, home, page }) => {
  // An address that the browser opens itself, where a real editor's would start a program.
  home.write(".agenthub/config.toml", `editor = "${hub.url}/trash?path={path}"`);
  const lane = await hub.addLane();
  await ui.open("/");
  await ui.command("editor shop");
  await expect(page).toHaveURL(`/trash?path=${lane.cwd}`);
});

test.describe("with a real CLI", () => {
  test.use({ clis: "real" });

  test("it denies a request but never allows one, and resumes a session", async ({ ui, hub, model, page }) => {
    const lane = await hub.addLane({ tool: "codex" });
    await hub.startRun(lane, { prompt: "ASK:touch made", sandbox: "read-only" });
    await ui.open("/");
    await expect(ui.button("request-allow")).toBeVisible();
    await page.keyboard.press("Control+k");
    await page.keyboard.type("allow");
    await expect(ui.text("palette-none")).toBeVisible();
    await page.keyboard.press("Escape");
    await ui.command("deny shop");
    await expect(ui.stripCard("shop")).toContainText("Idle");

    await ui.command("stop shop");
    await expect(ui.stripCard("shop")).toContainText("Stopped");
    await ui.command("resume shop");
    await expect(ui.stripCard("shop")).toContainText("Idle");
    await hub.api("POST", `/lanes/${lane.id}/message`, { text: "Hello" });
    await expect(ui.strip.locator(".last-message")).toContainText(REPLY);
    expect(model.turns.at(-1)?.history).toContain("ASK:touch made");
  });
});
