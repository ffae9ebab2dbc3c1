// The dialog that adds a lane.

import { symlinkSync } from "node:fs";
import { expect, test } from "./support/test.ts";

test("it offers recent repositories, completes a path, and knows a directory by any name", async ({
  ui,
  hub,
  home,
}) => {
  await hub.addLane();
  symlinkSync(home.repo("storefront"), home.path("shortcut"));
  await ui.open("/?add");
  await expect(ui.suggestions("add-path")).toHaveText(["~/code/shop"]);
  await expect(ui.dialog.getByRole("radio", { name: "Claude Code" })).toBeChecked();
  await expect(ui.text("add-tool-hint")).toBeVisible();

  await ui.field("add-path").fill("~/code/s");
  await expect(ui.suggestions("add-path")).toHaveText(["~/code/shop", "~/code/storefront"]);
  await ui.suggestions("add-path").last().click();
  await ui.button("add-lane", ui.dialog).click();
  await expect(ui.laneCard).toContainText("~/code/storefront");

  await ui.openAddLane();
  await expect(ui.field("add-path")).toHaveValue("");
  await ui.field("add-path").fill('"~/shortcut/"');
  await ui.field("add-path").press("Enter");
  await expect(ui.text("add-existed")).toBeVisible();
  expect(await hub.lanes()).toHaveLength(2);
});

test("a worktree gets the previewed branch, and starts at once with a prompt @vi", async ({ ui, t, home }) => {
  home.run("git", "-C", home.repo("shop"), "branch", "release");
  await ui.open("/?add");
  await ui.chooseKind("worktree");
  await ui.dialog.getByRole("radio", { name: "Codex" }).check();
  await ui.field("add-path").fill("~/code/shop");
  await ui.field("add-title").fill("Sửa lỗi đăng nhập");
  await expect(ui.text("add-branch-preview", { branch: "sua-loi-dang-nhap" })).toBeVisible();
  await ui.field("add-base").click();
  await ui.suggestions("add-base").filter({ hasText: "release" }).click();
  await ui.field("add-pipeline").selectOption("bugfix");
  await ui.field("add-prompt").fill("Tìm nguyên nhân");

  await ui.reload();
  await ui.button("add-and-start").click();
  await ui.terminal.shows("stub ready");
  await expect(ui.laneCard).toContainText("sua-loi-dang-nhap → release");
  await expect(ui.laneCard.locator(".badge")).toHaveText("Codex");
  await expect(ui.page.locator(".pipeline")).toContainText(t("stage-name", { stage: "reproduce" }));
  expect(home.stubArguments({ id: 1 }).slice(-2)).toEqual(["--", "Tìm nguyên nhân"]);
});

test("an error appears at its field, takes the user there, and makes nothing @everywhere", async ({ ui, t, hub }) => {
  await hub.addLane({ title: "Checkout" });
  await ui.open("/?add");
  const submit = () => ui.dialog.locator("[type=submit]").click();
  const refuses = async (id: string, value: string, message: string): Promise<void> => {
    await ui.field(id).fill(value);
    await ui.field(id).blur();
    await submit();
    await expect(ui.field(`${id}-notes`).getByRole("alert")).toHaveText(message);
    await expect(ui.field(`${id}-notes`)).toBeInViewport();
    await expect(ui.field(id)).toHaveAttribute("aria-invalid", "true");
    await expect(ui.field(id)).toBeFocused();
    await expect(ui.field(`${id}-list`)).toBeHidden();
    await ui.field(id).clear();
    await ui.field(id).blur();
  };
  await refuses("add-path", "", t("error-path", { fault: "empty", path: "" }));
  await refuses("add-path", "code", t("error-path", { fault: "relative", path: "code" }));

  await ui.field("add-path").fill("~/code/shop");
  await ui.dialog.getByRole("radio", { name: "Codex" }).check();
  await submit();
  await expect(ui.text("error-tool-mismatch", { tool: "Claude Code", title: "Checkout" })).toBeInViewport();

  await ui.chooseKind("worktree");
  await refuses("add-base", "nowhere", t("error-base", { base: "nowhere" }));
  await refuses("add-branch", "a..b", t("error-branch", { branch: "a..b" }));
  expect(await hub.lanes()).toHaveLength(1);
});

test.describe("with no CLI installed", () => {
  test.use({ clis: "none" });

  test("both forms say how to install it, and the prompt is kept for then", async ({ ui, home, page }) => {
    await ui.open("/?add");
    await expect(ui.dialog.getByRole("alert")).toContainText("claude");
    await ui.dialog.getByRole("radio", { name: "Codex" }).check();
    await expect(ui.dialog.getByRole("alert")).toContainText("@openai/codex");
    await ui.field("add-path").fill(home.repo("shop"));
    await ui.field("add-prompt").fill("Fix the build");
    await ui.button("add-and-start").click();
    await expect(ui.field("run-prompt")).toHaveValue("Fix the build");
    await expect(ui.text("tool-missing", { tool: "Codex" })).toBeVisible();

    home.install("stub");
    await page.evaluate(() => window.dispatchEvent(new Event("focus")));
    await expect(ui.text("tool-missing", { tool: "Codex" })).toBeHidden();
    await ui.button("start").click();
    await ui.terminal.shows("stub ready");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
});
