// The Sessions page and a session's conversation, from transcripts that the tests write.

import { expect, test } from "./support/test.ts";
import { ClaudeTranscript, CodexTranscript } from "./support/transcripts.ts";

test("filters narrow the sessions, and outlast a reload and Back", async ({ ui, hub, home, page }) => {
  await ui.open("/sessions");
  await expect(ui.text("sessions-none")).toBeVisible();
  const [lane, api] = [await hub.addLane(), home.repo("api")];
  new ClaudeTranscript(home, { cwd: api, at: new Date("2026-03-01T12:00Z") }).turn("March", "Done.");
  new CodexTranscript(home, { cwd: api, at: new Date("2026-04-01T12:00Z") }).turn("April", "Done.");
  const own = new ClaudeTranscript(home, { cwd: lane.cwd }).turn("Now", "Done.");
  await hub.startRun(lane, { resumeSessionId: own.id });
  const titles = ui.sessions.locator(".title");
  await expect(titles).toHaveText(["Now", "April", "March"]);
  await expect(ui.sessions.locator(".amount")).toHaveText(["$0.45", "unpriced", "$0.45"]);

  await ui.field("laneId").selectOption({ label: "shop" });
  await expect(titles).toHaveText(["Now"]);
  await ui.field("laneId").selectOption("");
  await ui.field("since").fill("2026-03-15");
  await expect(titles).toHaveText(["Now", "April"]);
  await ui.field("until").fill("2026-04-15");
  await expect(titles).toHaveText(["April"]);
  await ui.field("tool").selectOption("claude");
  await expect(ui.text("sessions-count", { count: 0 })).toBeVisible();
  for (const id of ["since", "until"]) await ui.field(id).clear();
  await expect(titles).toHaveText(["Now", "March"]);
  await ui.field("project").selectOption(api);
  await ui.search.fill("done");

  const isKept = async (): Promise<void> => {
    await expect(page).toHaveURL(/q=done/);
    await expect(titles).toHaveText(["March"]);
    await expect(ui.field("tool")).toHaveValue("claude");
    await expect(ui.field("project")).toHaveValue(api);
    await expect(ui.search).toHaveValue("done");
  };
  await isKept();
  await ui.reload();
  await isKept();
  await ui.sessions.click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("March");
  await page.goBack();
  await isKept();
});

test("search ignores accents, keeps up with typing, and leads to the message", async ({ ui, home, page }) => {
  const cwd = home.path("shop");
  new CodexTranscript(home, { cwd }).turn("Something else", "Done.");
  const session = new ClaudeTranscript(home, { cwd });
  for (let n = 1; n <= 200; n++) session.turn(`Step ${n}`, n === 100 ? "Đã sửa lỗi Đăng nhập." : "Done.");
  await ui.open("/sessions");
  await expect(ui.sessions).toHaveCount(2);

  const odd = 'NOT "a* OR (b & c=100%) #d + NEAR/2 đ';
  await ui.search.pressSequentially(odd);
  await expect.poll(() => new URL(page.url()).searchParams.get("q")).toBe(odd);
  await expect(ui.text("sessions-count", { count: 0 })).toBeVisible();
  await expect(ui.search).toHaveValue(odd);

  await ui.search.clear();
  await ui.search.pressSequentially("dang nhap");
  await expect(ui.sessions.locator(".snippet")).toContainText(["Đã sửa lỗi Đăng nhập"]);
  await expect(ui.sessions.locator("mark")).toHaveText(["Đăng", "nhập"]);
  await expect(ui.search).toHaveValue("dang nhap");
  await ui.sessions.click();
  await expect(ui.entries.getByText("Đã sửa lỗi Đăng nhập.")).toBeInViewport();
  await ui.button("conversation-later").click();
  await expect(ui.entries.getByText("Step 200")).toBeAttached();
});

test("a conversation has Markdown and subagents, and none of a transcript's markup", async ({
  ui,
  hub,
  home,
  page,
}) => {
  // Another origin to the page, which is at 127.0.0.1.
  const image = `${hub.url.replace("127.0.0.1", "localhost")}/spy.png`;
  const markup = `<img src="${image}" onerror="console.error(1)"><script>console.error(2)</script>`;
  const title = "</title><u>A title</u>";
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  const session = new ClaudeTranscript(home, { cwd: home.path("<u>shop") })
    .turn(`Prompt **plain** ${markup}`, `Reply ${markup}\n\n![a chart](${image}) [a trap](javascript:alert(1))`)
    .command(`echo ${markup}`, markup)
    .reply("**Bold** and `code`\n\n- an item\n\n| A |\n|---|\n| a cell |")
    .title(title);
  session.subagent().turn("<u>Look around</u> the code", "The subagent's answer");
  const injected = page.locator("main").locator("img, script, u");

  await ui.open("/sessions?q=prompt");
  await expect(ui.sessions.locator(".title")).toHaveText(title);
  await expect(ui.sessions.locator(".snippet")).toContainText("<img");
  await expect(injected).toHaveCount(0);
  await ui.open(`/sessions/${session.id}`);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
  await expect(ui.entries).toContainText([`Prompt **plain** ${markup}`, `Reply ${markup}`, markup, "Bold"]);
  await expect(ui.entries.locator("strong, code, li, td")).toHaveText(["Bold", "code", "an item", "a cell"]);
  await expect(ui.entries.getByRole("link")).toHaveText(["a chart"]);
  await expect(injected).toHaveCount(0);

  await page.getByRole("link", { name: "<u>Look around</u> the code" }).click();
  await expect(ui.entries).toContainText(["Look around", "The subagent's answer"]);
  await expect(ui.entries).toHaveCount(2);
  await ui.link("thread-main").click();
  await expect(ui.entries).toHaveCount(4);
  expect(requests.filter((url) => !url.startsWith(hub.url))).toEqual([]);
});

test("a session of 10,000 messages follows its end, and holds still once scrolled up", async ({ ui, home }) => {
  const session = new ClaudeTranscript(home, { cwd: home.path("shop") });
  for (let n = 1; n <= 5000; n++) session.turn(`Question ${n}`, `Answer ${n}`);
  const message = (text: string) => ui.entries.getByText(text, { exact: true });
  const top = async (text: string): Promise<number> => (await message(text).boundingBox())?.y ?? Number.NaN;
  await ui.open(`/sessions/${session.id}`);
  await expect(message("Answer 5000")).toBeInViewport();
  await expect(ui.entries).toHaveCount(100);
  session.turn("Question 5001", "Answer 5001");
  await expect(message("Answer 5001")).toBeInViewport();

  await ui.button("conversation-earlier").scrollIntoViewIfNeeded();
  await expect(message("Question 4951")).toBeInViewport();
  const place = await top("Question 4951");
  session.turn("Question 5002", "Answer 5002");
  await expect(message("Answer 5002")).toBeAttached();
  expect(Math.abs((await top("Question 4951")) - place)).toBeLessThan(2);

  await ui.button("conversation-earlier").click();
  await expect(ui.entries).toHaveCount(204);
  await expect(ui.entries.first()).toContainText("Question 4901");
});

test("a result that arrives later joins its call", async ({ ui, home }) => {
  const session = new ClaudeTranscript(home, { cwd: home.path("shop") }).prompt("List the files");
  const line = (type: string, block: object): string => JSON.stringify({ type, message: { content: [block] } });
  session.append(line("assistant", { type: "tool_use", id: "call", name: "Bash", input: { command: "ls" } }));
  const calls = ui.conversation.locator("[data-speaker=tool]");
  await ui.open(`/sessions/${session.id}`);
  await expect(calls).toHaveCount(1);
  session.append(line("user", { type: "tool_result", tool_use_id: "call", content: "README.md" })).reply("Done.");
  await expect(ui.entries.last()).toHaveText("Done.");
  await expect(calls).toHaveText([/ls.*README.md/]);
});

test("Show earlier keeps the reader's place", async ({ ui, home }) => {
  const session = new ClaudeTranscript(home, { cwd: home.path("shop") });
  for (let n = 1; n <= 200; n++) session.turn(`Question ${n}`, `Answer ${n}`);
  await ui.open(`/sessions/${session.id}`);
  await ui.button("conversation-earlier").click();
  await expect(ui.entries).toHaveCount(200);
  await expect(ui.entries.getByText("Question 151")).toBeInViewport();
});
