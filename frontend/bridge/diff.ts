// `<diff-part src>`: some lines of a diff, which are fetched when the reader nears them.

import { draw } from "./drawn.ts";
import { go } from "./links.ts";
import { scrollerOf } from "./place.ts";

const watches = new WeakMap<Element, IntersectionObserver>();

/** The margin has to be that of the box which scrolls. */
function watchFor(part: Element): IntersectionObserver {
  const root = scrollerOf(part) ?? document.body;
  const onNear: IntersectionObserverCallback = (entries, watch) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watch.unobserve(target);
      void (target as DiffPart).load();
    }
  };
  const watch = watches.get(root) ?? new IntersectionObserver(onNear, { root, rootMargin: "2500px 0px" });
  watches.set(root, watch);
  return watch;
}

class DiffPart extends HTMLElement {
  static observedAttributes = ["src"];

  constructor() {
    super();
    this.addEventListener("click", (event) => this.#comment(event));
  }

  connectedCallback(): void {
    watchFor(this).observe(this);
  }

  attributeChangedCallback(): void {
    if (this.isConnected) this.connectedCallback();
  }

  async load(): Promise<void> {
    const source = this.getAttribute("src") ?? "";
    const html = await fetch(source).then(
      (response) => (response.ok ? response.text() : undefined),
      () => undefined,
    );
    if (source !== this.getAttribute("src") || !this.isConnected) return;
    if (html === undefined) setTimeout(() => this.attributeChangedCallback(), 3000);
    else draw(this, html);
  }

  /** A line's number opens a comment on it. */
  #comment(event: MouseEvent): void {
    const { old, new: line } = (event.target as HTMLElement).dataset;
    const link = this.closest(".file")?.querySelector<HTMLAnchorElement>("a.comment");
    if (!link || !(line ?? old)) return;
    event.stopPropagation();
    go(`${link.href}&line=${line ?? old}${line ? "" : "&removed=true"}`);
  }
}

customElements.define("diff-part", DiffPart);
