// The half of a browser's credential that only this origin can read. Writes and sockets need it besides the cookie.

const NAME = "agenthub.key";

export function storedKey(): string {
  return localStorage.getItem(NAME) ?? "";
}

export function storeKey(key: string): void {
  localStorage.setItem(NAME, key);
}
