// Views that the server draws: showing a new drawing in place of the last, and working its buttons and forms.

import morphdom from "morphdom";
import { act, keepDraft, restoreDraft, type Tell } from "./actions.ts";
import { holdFocus, holdScroll } from "./place.ts";

/** What the reader has opened, typed, scrolled to or focused stays as it is. */
export function draw(element: Element, html: string): void {
  const holds = [holdScroll(element), holdFocus(element)];
  morphdom(element, `<div>${html}</div>`, {
    childrenOnly: true,
    onBeforeElUpdated(shown, next) {
      const isSameState = shown.dataset.state === next.dataset.state;
      if (shown instanceof HTMLDetailsElement && isSameState) next.toggleAttribute("open", shown.open);
      return !shown.matches("dialog, [data-keep]");
    },
    // A custom element fills itself.
    onBeforeElChildrenUpdated: (shown) => shown === element || !shown.localName.includes("-"),
  });
  for (const restore of holds) restore();
  const dialog = element.querySelector<HTMLDialogElement>("dialog:not([open])");
  dialog?.querySelectorAll<HTMLInputElement>("[data-draft]").forEach(restoreDraft);
  dialog?.showModal();
  const short = dialog?.querySelector<HTMLTextAreaElement>("textarea");
  if (short && short.scrollHeight <= short.clientHeight) short.selectionStart = short.value.length;
}

/** Returns what to call before the element goes. */
export function adopt(element: HTMLElement, tell: Tell): () => void {
  element.addEventListener("click", (event) => {
    const control = (event.target as Element).closest<HTMLElement>("[data-call], [data-close], [data-jump]");
    // By the second click of two, another button may be in the first one's place.
    if (control && event.detail > 1) return event.preventDefault();
    if (!control || control.matches("[type=submit]")) return;
    if (control.dataset.call) void act(control, tell);
    else if (control.dataset.jump) jump(control.dataset.jump);
    else tell("close");
  });
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.submitter) void act(event.submitter, tell);
  });
  element.addEventListener("keydown", (event) => {
    const field = event.target as HTMLInputElement;
    const submits = event.ctrlKey || event.metaKey || field.matches("input");
    const main = field.form?.querySelector<HTMLElement>(".end [type=submit]");
    if (event.key !== "Enter" || event.isComposing || !submits || !main) return;
    // The browser would press the form's first button, which needn't be its main one.
    event.preventDefault();
    main.click();
  });
  element.addEventListener("input", ({ target }) => keepDraft(target as HTMLInputElement));
  element.addEventListener("cancel", () => tell("close"), true);
  // The browser gives the focus back when a dialog is closed, but not when it is only removed.
  return () => element.querySelector("dialog")?.close();
}

function jump(id: string): void {
  const section = document.getElementById(id);
  section?.setAttribute("open", "");
  section?.scrollIntoView();
  section?.querySelector("summary")?.focus();
}
