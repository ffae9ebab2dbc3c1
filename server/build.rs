//! Builds the web app into the binary: the WASM by a nested cargo, the rest by `frontend/bundle.js`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const WASM_TARGET: &str = "wasm32-unknown-unknown";
const NPM_FILES: [&str; 3] = ["package.json", "package-lock.json", ".npmrc"];
/// `app/src/hub` is left out: it isn't part of the WASM.
const SOURCES: [&str; 8] = [
    "app/src/lib.rs",
    "app/src/model",
    "app/src/ui",
    "app/Cargo.toml",
    "frontend",
    "locales",
    "Cargo.lock",
    "package-lock.json",
];

fn main() -> Result<()> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("..").canonicalize()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for source in SOURCES {
        println!("cargo::rerun-if-changed=../{source}");
    }
    let release = env::var("PROFILE")? == "release";
    // OUT_DIR is <target>/<profile>/build/<package>/out. Builds, tests and clippy each get their own, and share this.
    let shared = out.ancestors().nth(4).context("OUT_DIR is not in a target directory")?.join("web");

    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(build_wasm(&root, &shared, release)?)
        .out_name("app")
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(out.join("wasm"))?;

    let packages = install_packages(&root, &shared.join("npm"))?;
    let mut bundle = Command::new("node");
    bundle.arg(root.join("frontend/bundle.js")).args([&packages, &out]).args(release.then_some("--release"));
    run(&mut bundle, "Building needs Node.js 20 or later.")
}

fn build_wasm(root: &Path, target_dir: &Path, release: bool) -> Result<PathBuf> {
    let (profile, directory) = if release { ("wasm-release", "wasm-release") } else { ("dev", "debug") };
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.current_dir(root).args(["build", "--locked", "-p", "agenthub-frontend", "--target", WASM_TARGET]);
    cargo.args(["--profile", profile, "--target-dir"]).arg(target_dir).env("CARGO_BUILD_BUILD_DIR", target_dir);
    // The outer build's flags are for another target, but the two must agree on the markup that they hydrate.
    let is_erased = env::var_os("CARGO_CFG_ERASE_COMPONENTS").is_some();
    cargo.env("CARGO_ENCODED_RUSTFLAGS", if is_erased { "--cfg\x1ferase_components" } else { "" });
    // Under clippy, these would rebuild the WASM each time.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER").env_remove("CLIPPY_ARGS");
    run(&mut cargo, &format!("If the target is missing, run `rustup target add {WASM_TARGET}`."))?;
    Ok(target_dir.join(WASM_TARGET).join(directory).join("agenthub_frontend.wasm"))
}

/// Installs xterm.js and esbuild outside the checkout, which may be read-only, unless the same ones are there.
fn install_packages(root: &Path, directory: &Path) -> Result<PathBuf> {
    let (wanted, stamp) = (fs::read(root.join("package-lock.json"))?, directory.join("installed-lock.json"));
    if fs::read(&stamp).ok().as_ref() != Some(&wanted) {
        fs::create_dir_all(directory)?;
        for file in NPM_FILES {
            fs::write(directory.join(file), fs::read(root.join(file))?)?;
        }
        let mut npm = Command::new("npm");
        run(npm.current_dir(directory).args(["ci", "--omit=dev", "--ignore-scripts"]), "Building needs npm.")?;
        fs::write(stamp, wanted)?;
    }
    Ok(directory.join("node_modules"))
}

fn run(command: &mut Command, advice: &str) -> Result<()> {
    let failed = format!("{} failed. {advice}", command.get_program().display());
    ensure!(command.status().with_context(|| failed.clone())?.success(), failed);
    Ok(())
}
