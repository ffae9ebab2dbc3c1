// The checks that every view has to pass, in both themes.

import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, type Page, test } from "@playwright/test";
import type Axe from "axe-core";

declare const axe: typeof Axe;
const { source } = createRequire(import.meta.url)("axe-core") as typeof Axe;

async function violations(onlyContrast: boolean): Promise<string[]> {
  // What is in the terminal is the agent's to colour.
  const context = { exclude: [".xterm-rows"] };
  const only = onlyContrast ? { runOnly: ["color-contrast"] } : {};
  const { violations } = await axe.run(context, { ...only, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

/** Whatever scrolls sideways, or spills out of a control. A terminal, the tabs, a race and a table may. */
function overflowing(): string[] {
  const spills = (element: Element): boolean => {
    const scrolls = ["auto", "scroll"].includes(getComputedStyle(element).overflowX);
    const mustFit = scrolls || element.matches("html, button, .button, .rows, .segments");
    return (
      mustFit &&
      element.scrollWidth > element.clientWidth + 1 &&
      !element.closest(".xterm, .screen, .tabs, .rivals, .markdown table")
    );
  };
  const elements = [...document.querySelectorAll("*")];
  return elements.filter(spills).map((element) => `${element.localName}.${element.className}`);
}

/** With SCREENSHOTS set to a directory, it also saves a picture of the view there. */
export async function inspect(page: Page, view: string): Promise<void> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await page.evaluate(violations, colorScheme === "light"), `${view}, ${colorScheme}`).toEqual([]);
    const directory = process.env.SCREENSHOTS;
    if (!directory) continue;
    await page.screenshot({ path: join(directory, `${test.info().project.name}-${colorScheme}-${view}.png`) });
  }
  expect.soft(await page.evaluate(overflowing), `${view}, overflow`).toEqual([]);
}
