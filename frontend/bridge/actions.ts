// A drawn button names a REST route, and says in its attributes what follows:
//   data-call  "METHOD PATH". The body is its form's fields, and the JSON in `data-body`.
//   data-done  words for a toast.
//   data-left  a warning for a reply whose `left` isn't empty, in which `{left}` is that list.
//   data-go    an address to go to, in which `{a.b}` is that part of the reply.
//   data-show  the part of its form, by `data-when`, that takes the form's place. Otherwise a dialog closes.
// A refusal reveals the part whose `data-when` is its code.

import { call, Refusal } from "./api.ts";
import { go } from "./links.ts";

/** `close`, `done:WORDS`, `warning:WORDS`, `refused:WORDS` or `unreachable`. */
export type Tell = (news: string) => void;
type Tree = { [name: string]: unknown };

const draftKey = (field: HTMLElement): string => `agenthub.draft.${field.dataset.draft}`;

export function restoreDraft(field: HTMLInputElement): void {
  field.value = localStorage.getItem(draftKey(field)) ?? field.value;
}

export function keepDraft(field: HTMLInputElement): void {
  if (field.dataset.draft) localStorage.setItem(draftKey(field), field.value);
}

/** A name such as `rivals.0.tool` is a place in the body. */
function bodyOf(form: HTMLFormElement | null): Tree {
  const body: Tree = {};
  for (const field of form?.querySelectorAll<HTMLInputElement>("[name]:not([type=radio]:not(:checked))") ?? []) {
    const [names, { type, value, checked }] = [field.name.split("."), field];
    const last = names.pop() ?? "";
    let place = body;
    for (const [depth, name] of names.entries()) {
      place[name] ??= /^\d/.test(names[depth + 1] ?? last) ? [] : {};
      place = place[name] as Tree;
    }
    if (type === "checkbox") place[last] = checked;
    else place[last] = type === "number" ? (value ? Number(value) : null) : value;
  }
  return body;
}

const MAX_LISTED = 10;

function listed(value: unknown): string {
  if (!Array.isArray(value)) return String(value);
  const more = value.length > MAX_LISTED ? ` (+${value.length - MAX_LISTED})` : "";
  return value.slice(0, MAX_LISTED).join(", ") + more;
}

function filled(template: string, reply: Tree): string {
  const part = (path: string): unknown => path.split(".").reduce<unknown>((tree, name) => (tree as Tree)[name], reply);
  return template.replace(/\{([\w.]+)\}/g, (_, path) => listed(part(path)));
}

function conclude(control: HTMLElement, form: HTMLFormElement | null, reply: Tree, tell: Tell): void {
  const { done, left, go: address, show } = control.dataset;
  if (control.matches("[type=submit]")) {
    for (const field of form?.querySelectorAll<HTMLElement>("[data-draft]") ?? []) {
      localStorage.removeItem(draftKey(field));
    }
  }
  if (done) tell(`done:${done}`);
  if (left && Array.isArray(reply.left) && reply.left.length > 0) tell(`warning:${filled(left, reply)}`);
  if (form && !control.isConnected) return;
  const outcome = form?.querySelector<HTMLElement>(`[data-when="${show}"]`);
  if (address) go(filled(address, reply));
  else if (outcome) {
    for (const slot of outcome.querySelectorAll<HTMLElement>("[data-fill]")) {
      slot.textContent = filled(slot.dataset.fill ?? "", reply);
      if (slot instanceof HTMLAnchorElement) slot.href = slot.textContent;
    }
    outcome.hidden = false;
    form?.replaceChildren(...outcome.children);
    form?.querySelector<HTMLElement>(".primary")?.focus();
  } else if (control.closest("dialog")) tell("close");
}

export async function act(control: HTMLElement, tell: Tell): Promise<void> {
  const form = control.closest("form");
  const busy = form ?? control;
  if (busy.ariaBusy) return;
  const [method = "", path = ""] = control.dataset.call?.split(" ") ?? [];
  const body = {
    ...bodyOf(control.matches("[type=submit]") ? form : null),
    ...JSON.parse(control.dataset.body ?? "{}"),
  };
  const error = form?.querySelector<HTMLElement>(".error");
  error?.replaceChildren();
  busy.ariaBusy = "true";
  try {
    conclude(control, form, await call<Tree>(method, path, JSON.stringify(body)), tell);
  } catch (failure) {
    if (control instanceof HTMLInputElement) control.checked = !control.checked;
    const refusal = failure instanceof Refusal ? failure : undefined;
    if (!error?.isConnected) return tell(refusal ? `refused:${refusal.message}` : "unreachable");
    error.textContent = refusal?.message ?? error.dataset.unreachable ?? "";
    form?.querySelector(`[data-when="${refusal?.code}"]`)?.removeAttribute("hidden");
    error.scrollIntoView({ block: "nearest" });
  } finally {
    busy.ariaBusy = null;
  }
}
