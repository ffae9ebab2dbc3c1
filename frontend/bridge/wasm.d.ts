// The files that server/build.rs generates.

declare module "agenthub-wasm/app.js" {
  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export function hydrate(boot: string): void;
}

declare module "agenthub-wasm/app_bg.wasm" {
  const url: string;
  export default url;
}
