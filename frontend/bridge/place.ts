// Keeping the reader's place while a view is drawn again.

/** The box that scrolls a diff. On a phone that is the whole view. */
export function scrollerOf(part: Element): Element | null {
  const files = part.closest(".changes-files");
  return files && getComputedStyle(files).overflowY !== "visible" ? files : part.closest(".drawing");
}

/** Returns what puts the file that is being read back where it was. One that has been folded shows its heading. */
export function holdScroll(view: Element): () => void {
  const files = [...view.querySelectorAll(".file")];
  const box = files[0] && scrollerOf(files[0]);
  if (!box?.scrollTop) return () => {};
  const edge = box.getBoundingClientRect().top;
  const file = files.find((one) => one.getBoundingClientRect().bottom > edge);
  const before = file?.getBoundingClientRect().top ?? 0;
  return () => {
    if (!file?.isConnected) return;
    const { top, height } = file.getBoundingClientRect();
    box.scrollTop += top - (before + height > edge ? before : edge);
  };
}

/** Returns what gives the focus back to its element or, if that has gone, to the nearest one around it. */
export function holdFocus(view: Element): () => void {
  const around: HTMLElement[] = [];
  for (let one = document.activeElement; one && view.contains(one); one = one.parentElement) {
    around.push(one as HTMLElement);
  }
  return () => {
    for (const one of around.filter((one) => one.isConnected)) {
      if (document.activeElement !== document.body) return;
      if (one.tabIndex < 0) one.tabIndex = -1;
      one.focus({ preventScroll: true });
    }
  };
}
