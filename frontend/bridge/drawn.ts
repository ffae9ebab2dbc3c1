// Views that the server draws: showing a new drawing in place of the last, and working its buttons and forms.

import morphdom from "morphdom";
import { act, keepDraft, restoreDraft, type Tell } from "./actions.ts";

/** What the reader has opened, typed, scrolled to or focused stays as it is. */
export function draw(element: Element, html: string): void {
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
  const dialog = element.querySelector<HTMLDialogElement>("dialog:not([open])");
  dialog?.querySelectorAll<HTMLInputElement>("[data-draft]").forEach(restoreDraft);
  dialog?.showModal();
}

/** Returns what to call before the element goes. */
export function adopt(element: HTMLElement, tell: Tell): () => void {
  element.addEventListener("click", ({ target }) => {
    const control = (target as Element).closest<HTMLElement>("[data-call], [data-close], [data-jump]");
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
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
    (event.target as HTMLInputElement).form?.querySelector<HTMLElement>(".end .primary")?.click();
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
