// The Workspace on one page. Controls are named by their Fluent keys.

import { expect, type Locator, type Page } from "@playwright/test";
import type { Lane } from "./hub.ts";
import { Terminal } from "./terminal.ts";
import type { Translate } from "./words.ts";

export class Ui {
  readonly terminal: Terminal;
  readonly dialog: Locator;
  readonly strip: Locator;
  readonly laneCard: Locator;
  /** The rows of a run history. */
  readonly history: Locator;
  readonly composer: Locator;
  /** The rows of the message queue. */
  readonly queue: Locator;
  /** The current stage on the pipeline map. */
  readonly stage: Locator;
  /** The rows of the Sessions page. */
  readonly sessions: Locator;
  readonly search: Locator;
  readonly conversation: Locator;
  /** The messages and tool calls of a conversation. */
  readonly entries: Locator;

  constructor(
    readonly page: Page,
    private readonly t: Translate,
  ) {
    this.terminal = new Terminal(page);
    this.dialog = page.getByRole("dialog");
    this.strip = page.locator(".strip");
    this.laneCard = page.locator(".lane-card");
    this.composer = page.locator(".composer > form textarea");
    this.queue = page.locator(".queue > li");
    this.stage = page.locator(".pipeline [aria-current=step]");
    this.history = page.locator(".history > li");
    this.sessions = page.locator(".session-row");
    this.search = page.getByRole("searchbox", { name: t("sessions-search") });
    this.conversation = page.locator(".conversation");
    this.entries = this.conversation.locator(".entry");
  }

  /** Loads a path, or a lane's tab, and waits for the page to hydrate. */
  async open(
    where: string | Lane,
    tab?: "conversation" | "changes" | "gates" | "checkpoints" | "runs" | "shell",
  ): Promise<void> {
    await this.page.goto(typeof where === "string" ? where : `/lanes/${where.id}${tab ? `/${tab}` : ""}`);
    await this.ready();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.ready();
  }

  async ready(): Promise<void> {
    await expect(this.page.locator("[data-ready]")).toBeAttached();
  }

  async anotherTab(): Promise<Ui> {
    return new Ui(await this.page.context().newPage(), this.t);
  }

  button(key: string, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name: this.t(key), exact: true });
  }

  link(key: string, within: Locator | Page = this.page): Locator {
    return within.getByRole("link", { name: this.t(key), exact: true });
  }

  text(...message: Parameters<Translate>): Locator {
    return this.page.getByText(this.t(...message));
  }

  field(id: string): Locator {
    return this.page.locator(`#${id}`);
  }

  /** The suggestions under a text box. */
  suggestions(id: string): Locator {
    return this.field(`${id}-list`).getByRole("option");
  }

  stripCard(title: string): Locator {
    return this.strip.getByRole("link").filter({ has: this.page.getByText(title, { exact: true }) });
  }

  /** Goes to one of the pages in the top bar, or on a phone in its menu. */
  async goTo(
    key: "nav-workspace" | `${"overview" | "sessions" | "analytics" | "runs" | "trash"}-title`,
  ): Promise<void> {
    const bar = this.page.getByRole("banner");
    if (!(await this.link(key, bar).isVisible())) await bar.locator("summary").click();
    await this.link(key, bar).click();
  }

  /** By way of the Workspace, since on a phone the strip is only there. */
  async chooseLane(title: string): Promise<void> {
    if (!(await this.strip.isVisible())) await this.goTo("nav-workspace");
    await this.stripCard(title).click();
    await expect(this.laneCard.getByRole("heading")).toHaveText(title);
  }

  async chooseTab(key: "tab-console" | "tab-conversation" | "runs-title" | "tab-shell"): Promise<void> {
    await this.link(key, this.page.locator(".tabs")).click();
  }

  async chooseFromLaneMenu(key: string): Promise<void> {
    await this.laneCard.getByLabel(this.t("lane-menu")).click();
    await this.laneCard.getByText(this.t(key), { exact: true }).click();
  }

  async chooseFromBrowserMenu(key: "alerts-title" | "invite-title"): Promise<void> {
    const banner = this.page.getByRole("banner");
    await banner.getByLabel(this.t("account-menu")).click();
    await banner.getByRole("link", { name: this.t(key) }).click();
    await expect(this.dialog).toHaveAccessibleName(this.t(key));
  }

  /** Runs the palette's first match, by keyboard. */
  async command(words: string): Promise<void> {
    await this.page.keyboard.press("Control+k");
    await expect(this.dialog.getByRole("combobox")).toBeFocused();
    await this.page.keyboard.type(`${words}\n`);
    await expect(this.page.locator(".palette")).toBeHidden();
  }

  async openAddLane(): Promise<void> {
    if (!(await this.strip.isVisible())) await this.goTo("nav-workspace");
    await this.link("add-lane", this.strip).click();
    await expect(this.field("add-path")).toBeFocused();
  }

  async chooseKind(kind: "repo" | "worktree"): Promise<void> {
    await this.dialog.getByRole("radio", { name: this.t("lane-kind", { kind }) }).check();
  }

  /** What the strip shows of a lane's request. */
  request(title: string): Locator {
    return this.strip.getByRole("listitem").filter({ hasText: title }).locator(".request");
  }

  /** The rows of one of the Analytics page's tables. */
  usageBy(dimension: "model" | "tool" | "project" | "lane"): Locator {
    return this.page.locator(`[data-by=${dimension}] tbody tr`);
  }

  /** Submits the open price dialog. */
  async savePrice(input: string, output: string, cacheRead: string, cacheWrite: string): Promise<void> {
    const amounts = { input, output, "cache-read": cacheRead, "cache-write": cacheWrite };
    for (const [id, amount] of Object.entries(amounts)) await this.field(id).fill(amount);
    await this.button("save").click();
  }

  async send(message: string): Promise<void> {
    await this.composer.fill(message);
    await this.composer.press("Enter");
    await expect(this.composer).toHaveValue("");
  }

  async hasStatus(status: string): Promise<void> {
    await expect(this.laneCard.locator(".status")).toHaveText(this.t("lane-status", { status }));
  }

  /** For long text: `fill` is far too slow for a megabyte. */
  async paste(field: Locator, text: string): Promise<void> {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await field.press("ControlOrMeta+v");
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}
