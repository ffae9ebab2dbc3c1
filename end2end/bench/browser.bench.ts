// What only a browser can time: painting, scrolling, and a first load on a slow line.

import type { Page } from "@playwright/test";
import type { Lane } from "../support/hub.ts";
import { expect, test } from "../support/test.ts";
import { write } from "../support/work.ts";

const ROUNDS = 11;

function row(name: string, samples: number[], target?: number, percent = 50): string {
  const at = (percent: number): number =>
    samples.toSorted((a, b) => a - b)[Math.floor((samples.length * percent) / 100)] ?? 0;
  const verdict = target
    ? `${percent === 50 ? "" : `p${percent} `}${target} ms | ${at(percent) <= target ? "met" : "**missed**"}`
    : " |";
  return `| ${name} | ${at(50).toFixed(0)} (${at(95).toFixed(0)}) ms | ${verdict} |`;
}

/** From a click on a link to the end of the frame that shows the text. */
function afterClick(page: Page, link: string, selector: string, text: string): Promise<number> {
  return page.evaluate(
    async ([link, selector, text]) => {
      const began = performance.now();
      document.querySelector<HTMLElement>(link)?.click();
      // A task that is queued in a frame runs once that frame has been drawn.
      do await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      while (!document.querySelector(selector)?.textContent?.includes(text));
      return performance.now() - began;
    },
    [link, selector, text] as const,
  );
}

test("browser", async ({ ui, hub, page, browser, context }) => {
  const [rows, lanes]: [string[], Lane[]] = [
    ["\n| In Chromium, with 100 lanes | Measured | Target | |", "|---|---|---|---|"],
    [],
  ];
  for (let number = 0; number < 100; number++) lanes.push(await hub.addWorktree({ repo: `repo-${number % 10}` }));
  const [first, second] = lanes as [Lane, Lane];
  for (const lane of [first, second]) await hub.startRun(lane, { prompt: `SH:seq 40; echo lane-${lane.id}.` });
  await ui.open(first);
  await expect.poll(async () => JSON.stringify(await hub.lanes())).not.toContain('"changes":null');

  const switches = [];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    const { id } = round % 2 ? first : second;
    await page.waitForTimeout(200);
    switches.push(await afterClick(page, `.strip-card[href="/lanes/${id}"]`, ".xterm-rows", `lane-${id}.`));
  }
  rows.push(row("Switching lanes, until the console is drawn", switches, 50));

  const openings = [];
  for (let round = 0; round < ROUNDS; round++) {
    const line = (n: number): string => `const line${n} = await fetch("/round-${round}/${Math.random()}"); // ${n}\n`;
    await afterClick(page, `.tabs a[href="/lanes/${first.id}/runs"]`, ".history", "SH:");
    write(first.cwd, { "long.js": Array.from({ length: 50_000 }, (_, n) => line(n)).join("") });
    await page.waitForTimeout(700);
    openings.push(await afterClick(page, `.tabs a[href$="/changes"]`, ".lines", `round-${round}/`));
  }
  rows.push(row("Opening a 50,000-line diff, until its first lines are drawn", openings));
  const frames = await page.locator(".changes-files").evaluate(async (box) => {
    const times = [];
    for (let frame = 0; frame < 600; frame++) {
      box.scrollBy(0, 100);
      times.push(await new Promise<number>(requestAnimationFrame));
    }
    return times.slice(1).map((time, index, all) => time - (all[index - 1] ?? time - 17));
  });
  rows.push(row("A frame, scrolling through it at 6,000 px a second", frames, 34, 95));

  const [strips, consoles] = [[], []] as [number[], number[]];
  for (let round = 0; round < ROUNDS; round++) {
    const fresh = await browser.newContext({ storageState: await context.storageState() });
    const tab = await fresh.newPage();
    const devtools = await fresh.newCDPSession(tab);
    const line = { offline: false, latency: 40, downloadThroughput: 1_250_000, uploadThroughput: 1_250_000 };
    await devtools.send("Network.enable");
    await devtools.send("Network.emulateNetworkConditions", line);
    await tab.goto(`${hub.url}/lanes/${second.id}`, { waitUntil: "commit" });
    const [painted, usable] = await tab.evaluate(async () => {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(".xterm-rows")?.textContent?.includes("stub ready"));
      return [
        performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? Number.NaN,
        performance.now(),
      ] as const;
    });
    strips.push(painted);
    consoles.push(usable);
    await fresh.close();
  }
  rows.push(row("A first load at 10 Mbit/s and 40 ms: the strip is painted", strips, 300));
  rows.push(row("The same: the console shows the agent", consoles, 1000));
  console.log(rows.join("\n"));
});
