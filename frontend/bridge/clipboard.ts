// Copying text.

/** By a copy event rather than `navigator.clipboard`, which a page on plain HTTP doesn't have. */
export function copyText(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    event.stopPropagation();
  };
  window.addEventListener("copy", fill, true);
  const copied = document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
  return copied;
}
