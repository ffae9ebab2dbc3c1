// Bundles, names by hash and compresses what the browser loads, and writes the Rust that embeds it.
// Run by server/build.rs: node bundle.js NODE_MODULES OUT_DIR [--release]

import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";

const [packages = "", out = "", mode] = process.argv.slice(2);
const release = mode === "--release";
/** @type {typeof import("esbuild")} */
const esbuild = createRequire(join(packages, "/"))("esbuild");

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/**
 * Writes a file in its three encodings, and returns the Rust static that holds them.
 * @param {{ path: string, contents: Uint8Array }} file
 * @returns {{ name: string, source: string }}
 */
function embed({ path, contents }) {
  const brotli = { [constants.BROTLI_PARAM_QUALITY]: release ? 11 : 1, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(path, contents);
  writeFileSync(`${path}.br`, brotliCompressSync(contents, { params: brotli }));
  writeFileSync(`${path}.gz`, gzipSync(contents, { level: release ? 9 : 1 }));
  const file = basename(path);
  const name = file
    .replace(/-\w+\./, "_")
    .replaceAll("-", "_")
    .toUpperCase();
  /** @type {(suffix: string) => string} */
  const bytes = (suffix) => `include_bytes!(concat!(env!("OUT_DIR"), "/assets/${file}${suffix}"))`;
  const source = `pub static ${name}: Asset = Asset { url: "/assets/${file}", content_type: "${CONTENT_TYPES[extname(file)]}",
    plain: ${bytes("")}, brotli: ${bytes(".br")}, gzip: ${bytes(".gz")} };`;
  return { name, source };
}

const assets = join(out, "assets");
const { outputFiles } = await esbuild.build({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: [
    "bridge/main.ts",
    "bridge/sign-in.ts",
    "bridge/service-worker.ts",
    "style/style.css",
    "icon.svg",
    "app-icon.png",
  ],
  alias: { "agenthub-wasm": join(out, "wasm") },
  nodePaths: [packages],
  loader: { ".wasm": "file", ".svg": "copy", ".png": "copy" },
  entryNames: "[name]-[hash]",
  publicPath: "/assets",
  outdir: assets,
  bundle: true,
  format: "esm",
  target: ["chrome111", "firefox115", "safari16.4"],
  minify: release,
  write: false,
});

// It makes the app installable. It names the icon by its hash, and so is made here.
const icon = basename(outputFiles.find(({ path }) => path.endsWith(".png"))?.path ?? "");
const manifest = JSON.stringify({
  id: "/",
  name: "AgentHub",
  start_url: "/",
  scope: "/",
  display: "standalone",
  background_color: "#0e1014",
  icons: [{ src: `/assets/${icon}`, sizes: "512x512", type: "image/png", purpose: "any maskable" }],
});
const manifestName = `app-${createHash("sha256").update(manifest).digest("hex").slice(0, 8)}.webmanifest`;

rmSync(assets, { recursive: true, force: true });
mkdirSync(assets);
const statics = [...outputFiles, { path: join(assets, manifestName), contents: Buffer.from(manifest) }].map(embed);
const all = `static ALL: &[&Asset] = &[${statics.map(({ name }) => `&${name}`).join(", ")}];`;
writeFileSync(join(out, "assets.rs"), [...statics.map(({ source }) => source), all].join("\n"));
