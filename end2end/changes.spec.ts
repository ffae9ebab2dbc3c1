// The Changes tab: reading a lane's work, marking it, and commenting on it.

import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { picture } from "./support/files.ts";
import { TOOLS } from "./support/home.ts";
import { inspect } from "./support/inspect.ts";
import { expect, test } from "./support/test.ts";
import { commit, read, write } from "./support/work.ts";

const LIMITER = `// Refuses a burst.
pub fn allow(&mut self, now: Instant) -> bool {
    self.refill(now);
    let cost = 1;
    self.take(cost, "search")
}
`;

test("every kind of change is shown, live @everywhere", async ({ ui, hub, home, page, t, isMobile }) => {
  await ui.open("/");
  const [before, after] = [await picture(page, 40), await picture(page, 60)];
  const notes = "Ghi chú về đăng nhập\n";
  const base = { "src/limit.rs": LIMITER, "tài liệu/cũ.md": notes, "gone.txt": "bye\n", "logo.png": before.buffer };
  commit(home, home.repo("shop"), base);
  const lane = await hub.addWorktree({ title: "Rate-limit the search API" });
  await ui.open(lane, "changes");
  await expect(ui.text("changes-none", { since: "base" })).toBeVisible();

  commit(home, lane.cwd, { "src/limit.rs": LIMITER.replace("cost = 1", "cost = self.weight(now)") });
  write(lane.cwd, { "logo.png": after.buffer, "data.bin": "\0\x01", "src/<b>.ts": 'const a = "<img src=x>";\n' });
  renameSync(join(lane.cwd, "tài liệu/cũ.md"), join(lane.cwd, "tài liệu/ghi chú.md"));
  rmSync(join(lane.cwd, "gone.txt"));
  const file = (name: string) => page.locator(".file").filter({ has: page.locator("summary", { hasText: name }) });
  await expect(page.locator(".file")).toHaveCount(6);
  await expect(page.locator(".tabs .counts")).toHaveText("+2 −2");
  await expect(ui.strip.locator(".counts")).toHaveText("+2 −2");
  await expect(file("limit.rs").locator("ins")).toHaveText("    let cost = self.weight(now);");
  await expect(file("limit.rs").locator("del mark")).toHaveText("1");
  await expect(file("limit.rs").locator("ins .keyword").first()).toHaveText("let");
  await expect(file("<b>.ts").locator("ins")).toHaveText('const a = "<img src=x>";');
  await expect(file("tài liệu/cũ.md → tài liệu/ghi chú.md")).toContainText(t("diff-no-lines", { status: "renamed" }));
  await expect(file("data.bin")).toContainText(t("diff-binary"));
  await expect(file("logo.png").locator("img").last()).toHaveJSProperty("naturalWidth", 60);
  await file("limit.rs").locator('[data-new="4"]').last().click();
  await expect(ui.dialog).toContainText("let cost = self.weight(now);");
  await ui.field("drawn-text").fill("A weight of 0 would never be refused.");
  await inspect(page, "comment");
  await ui.button("comment-add").click();
  await expect(file("limit.rs").locator(".note")).toContainText("A weight of 0");
  await inspect(page, "changes");

  if (isMobile) return;
  await ui.link("changes-split").click();
  await expect(file("limit.rs").locator(".split > div:has(del + i + ins)")).toHaveCount(1);
  await page.locator(".tree").getByRole("button", { name: "limit.rs" }).click();
  await expect(file("limit.rs").locator("summary")).toBeFocused();
  await inspect(page, "changes-split");
});

test("a viewed file opens again when it changes, and a review leaves only what is newer", async ({
  ui,
  hub,
  page,
  t,
}) => {
  const lane = await hub.addWorktree();
  write(lane.cwd, { "a.txt": "one\n", "b.txt": "one\n" });
  await ui.open(lane, "changes");
  const first = page.locator(".file").first();
  await first.getByLabel(t("changes-viewed")).check();
  await expect(first.locator("details")).not.toHaveAttribute("open");
  await ui.reload();
  await expect(first.getByLabel(t("changes-viewed"))).toBeChecked();

  await ui.button("changes-mark-reviewed").click();
  await expect(ui.text("changes-marked")).toBeVisible();
  write(lane.cwd, { "a.txt": "one\ntwo\n" });
  await expect(first.locator("ins")).toHaveText(["one", "two"]);
  await expect(first.getByLabel(t("changes-viewed"))).not.toBeChecked();
  await ui.text("changes-since", { since: "reviewed" }).first().click();
  await expect(page.locator(".file ins")).toHaveText(["two"]);
});

test("the reader's place and comments hold while the files change", async ({ ui, hub, page, t }) => {
  const lane = await hub.addWorktree();
  const lines = (name: string) => Array.from({ length: 120 }, (_, n) => `${name} ${n + 1}\n`).join("");
  write(lane.cwd, { "b.txt": lines("b"), "c.txt": lines("c"), "d.txt": lines("d") });
  await hub.api("POST", `/lanes/${lane.id}/comments`, { path: "c.txt", line: 60, text: "Why sixty?" });
  await ui.open(lane, "changes");
  const [file, line] = [page.locator(".file", { hasText: "c.txt" }), page.getByText("c 60", { exact: true })];
  await line.evaluate((element) => element.scrollIntoView({ block: "center" }));
  write(lane.cwd, { "a.txt": lines("a"), "c.txt": `first\n${lines("c")}` });
  await expect(file.locator("ins").first()).toHaveText("first");
  await expect(line).toBeInViewport();
  await expect(file.locator("div:has(> [data-new='61']) + .note")).toContainText("Why sixty?");

  await file.getByLabel(t("changes-viewed")).check();
  await expect(page.getByText("d 1", { exact: true })).toBeInViewport();
  await expect(file.getByLabel(t("changes-viewed"))).toBeFocused();
});

test("a 50,000-line diff is fetched only where it is read", async ({ ui, hub, page }) => {
  const lane = await hub.addWorktree();
  write(lane.cwd, { "long.js": Array.from({ length: 50_000 }, (_, n) => `const line${n + 1} = ${n};\n`).join("") });
  await ui.open(lane, "changes");
  await expect(page.locator("ins").first()).toHaveText("const line1 = 0;");
  await expect(async () => {
    await page.locator(".changes-files").evaluate((box) => box.scrollTo(0, box.scrollHeight));
    await expect(page.getByText("const line50000 = 49999;")).toBeInViewport({ timeout: 1000 });
  }).toPass();
  expect(await page.locator("ins").count()).toBeLessThan(2000);
});

test.describe("with the real CLIs", () => {
  test.use({ clis: "real" });

  for (const tool of TOOLS) {
    test(`${tool} gets the comments as one message, and its turn can be undone`, async ({
      ui,
      hub,
      model,
      page,
      t,
    }) => {
      const lane = await hub.addWorktree({ tool });
      write(lane.cwd, { "mine.txt": "by hand\n" });
      await hub.startRun(lane, { prompt: "EDIT", permissionMode: "acceptEdits", sandbox: "workspace-write" });
      await hub.settled(lane);
      await ui.open(lane, "changes");
      await ui.text("changes-since", { since: "turn" }).click();
      await expect(page.locator(".file summary code")).toHaveText(["hello.txt"]);

      await page.locator('[data-new="1"]').last().click();
      await ui.field("drawn-text").fill("Chào bằng tiếng Việt");
      await ui.reload();
      await expect(ui.field("drawn-text")).toHaveValue("Chào bằng tiếng Việt");
      await page.keyboard.press("Control+Enter");
      await ui.link("comment-label").click();
      await ui.field("drawn-text").fill("Rename it");
      await ui.button("comment-add").click();
      await expect(page.locator(".tray li")).toHaveCount(2);
      await ui.button("comments-send").click();
      await expect.poll(() => model.prompts.at(-1)).toContain("hello.txt\nRename it");
      expect(model.prompts.at(-1)).toContain("hello.txt:1\n> hello\nChào bằng tiếng Việt");
      await expect(page.locator(".tray")).toHaveCount(0);
      await hub.settled(lane);

      await page.locator(".tabs").getByText(t("tab-checkpoints")).click();
      const rows = page.locator(".checkpoints > li");
      await expect(rows).toHaveCount(4);
      await expect(rows.nth(2)).toContainText("+1 −0 hello.txt");
      await ui.button("checkpoint-restore", rows.last()).click();
      await expect(rows).toHaveCount(5);
      await expect.poll(() => read(lane.cwd, "hello.txt")).toBeUndefined();
      expect(read(lane.cwd, "mine.txt")).toBe("by hand\n");
      await inspect(page, "checkpoints");
      await ui.link("checkpoint-view", rows.first()).click();
      await expect(page.locator(".file summary code")).toHaveText(["hello.txt", "mine.txt"]);
      await ui.button("checkpoint-restore").click();
      await expect.poll(() => read(lane.cwd, "hello.txt")).toBe("hello\n");
    });
  }
});
