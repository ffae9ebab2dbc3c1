// Following links: those to a lane's own servers, and those within the app.

/**
 * Opens a web link in a new tab. Cookies ignore ports, so a dev server on the page's own host name would be sent the
 * sign-in cookie: such a link goes to the machine's other loopback name.
 */
export function openLink(_event: MouseEvent, text: string): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) return;
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname);
  if (isLoopback && url.hostname === location.hostname && url.port !== location.port) {
    url.hostname = location.hostname === "localhost" ? "127.0.0.1" : "localhost";
  }
  window.open(url, "_blank", "noopener,noreferrer");
}

/** Goes to another view. The router takes clicks on links, so the page isn't loaded again. */
export function go(href: string): void {
  const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
  link.click();
  link.remove();
}
