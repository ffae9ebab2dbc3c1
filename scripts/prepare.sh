# Sourced by the other scripts: finds or installs what they need. Downloads and build output go to one cache outside
# the checkout, so a fresh clone builds quickly.
# shellcheck shell=bash

set -euo pipefail

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${AGENTHUB_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/agenthub}
target=${CARGO_TARGET_DIR:-$cache/target}
wasm=wasm32-unknown-unknown
mkdir -p "$cache/bin" "$target"
PATH=$cache/bin:$PATH

say() { echo "==> $*" >&2; }
has() { command -v "$1" >/dev/null; }
give_up() {
  printf '%s Run this, then try again:\n\n  %s\n' "$1" "$2" >&2
  exit 1
}

# within SECONDS COMMAND...; macOS has no `timeout`.
within() {
  local limit=$1 pid tick
  shift
  "$@" &
  pid=$!
  for ((tick = 0; tick < limit * 5; tick++)); do
    kill -0 $pid 2>/dev/null || break
    sleep 0.2
  done
  kill $pid 2>/dev/null || true
  wait $pid
}

# from_conda NAME PACKAGE...: installs into $cache/NAME.
from_conda() {
  local prefix=$cache/$1 client
  shift
  client=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  say "Installing $* from conda-forge"
  rm -rf "$prefix"
  "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
}

# from_system PACKAGE...: only where that needs no password.
from_system() {
  if has apt-get && [ "$(id -u)" = 0 ]; then
    say "Installing $*"
    apt-get update -qq >&2 && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >&2
  elif has brew; then
    brew install "$@" >&2
  else
    return 1
  fi
}

system_command() {
  if has brew || [ "$(uname)" = Darwin ]; then echo "brew install $1"
  elif has dnf; then echo "sudo dnf install $1"
  elif has pacman; then echo "sudo pacman -S $1"
  else echo "sudo apt-get install $1"
  fi
}

# is_at_least MAJOR MINOR COMMAND...: whether the first version that the command prints is that or later.
is_at_least() {
  local major=$1 minor=$2
  shift 2
  hash -r
  [[ $("$@" 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] || return 1
  ((BASH_REMATCH[1] > major || (BASH_REMATCH[1] == major && BASH_REMATCH[2] >= minor)))
}

# need_program MAJOR MINOR NAME VERSION_FLAG
need_program() {
  is_at_least "$@" && return
  from_system "$3" && is_at_least "$@" && return
  from_conda "$3" "$3" || give_up "$3 $1.$2 or later is missing." "$(system_command "$3")"
  ln -sf "$cache/$3/bin/$3" "$cache/bin/"
}

need_tmux_and_git() {
  need_program 3 2 tmux -V
  need_program 2 38 git --version
}

need_node() {
  node_is_usable() { is_at_least 20 0 node --version && has npm; }
  node_is_usable && return
  # Linux distributions often package an older one.
  has brew && from_system node && node_is_usable && return
  [ -x "$cache/node/bin/node" ] || from_conda node nodejs=22 ||
    give_up "Node.js 20 or later is missing, or its npm." "cargo install fnm && fnm install 22 && eval \"\$(fnm env)\""
  PATH=$cache/node/bin:$PATH
}

# The user's own Rust if it can build WASM or rustup can add that; otherwise conda-forge's.
need_rust() {
  # The release that the lints and tests are kept green on.
  local oldest=96
  is_recent() { is_at_least 1 "$oldest" rustc --version; }
  builds_wasm() { is_recent && [ -d "$(rustc --print target-libdir --target $wasm)" ]; }

  has cc || from_system gcc libc6-dev || give_up "A C compiler is missing." "$(system_command gcc)"
  builds_wasm && return
  if [ ! -d "$cache/rust/lib/rustlib/$wasm" ]; then
    if is_recent && has rustup; then
      say "Adding Rust's $wasm target"
      within 60 rustup target add $wasm && builds_wasm && return
    fi
    from_conda rust rust=1.96 rust-std-$wasm=1.96 ||
      give_up "Rust 1.$oldest or later with the $wasm target is missing." "rustup update stable && rustup target add $wasm"
  fi
  PATH=$cache/rust/bin:$PATH
}

# Cargo goes by modification times, and would take another checkout's newer build for this one's.
claim_target() {
  if [ "$(cat "$target/checkout" 2>/dev/null)" != "$root" ]; then
    find "$root"/{app,benches,frontend,locales,migrations,server,tests} -type f -exec touch {} +
    echo "$root" >"$target/checkout"
  fi
  export CARGO_TARGET_DIR=$target
}

need_build_tools() {
  need_rust
  need_node
  claim_target
  cd "$root"
}

# The linters, Playwright, the two real CLIs, and husky with the tools that its hooks run.
need_packages() {
  cmp -s package-lock.json node_modules/installed-lock.json && return
  say "Installing npm packages"
  npm ci
  cp package-lock.json node_modules/installed-lock.json
}

# The native binary alone, without its Node.js launcher.
need_ccusage() {
  local version=20.0.24 prefix=$cache/ccusage package
  [ "$("$cache/bin/ccusage" --version 2>/dev/null)" = "ccusage $version" ] && return
  package=@ccusage/ccusage-$(node --print 'process.platform + "-" + process.arch')
  say "Installing $package $version"
  npm install --silent --no-save --ignore-scripts --prefix "$prefix" "$package@$version" >&2
  install -m 755 "$prefix/node_modules/$package/bin/ccusage" "$cache/bin/"
}

# The native binary alone, because the install script of the `lefthook` package would put hooks in this repository.
need_lefthook() {
  local version=2.3.3 prefix=$cache/lefthook package
  [ "$("$cache/bin/lefthook" version 2>/dev/null)" = "$version" ] && return
  package=lefthook-$(node --print 'process.platform + "-" + process.arch')
  say "Installing $package $version"
  npm install --silent --no-save --ignore-scripts --prefix "$prefix" "$package@$version" >&2
  install -m 755 "$prefix/node_modules/$package/bin/lefthook" "$cache/bin/"
}

# The hook managers and filters that the tests land with. husky is among the npm packages.
need_git_tools() {
  need_program 3 0 git-lfs --version
  need_program 0 6 git-crypt version
  need_program 2 17 pre-commit --version
  need_lefthook
}

# For a command's peak memory. The shell's own `time` doesn't give that.
need_gnu_time() {
  type -P time >/dev/null || from_system time || give_up "GNU time is missing." "$(system_command time)"
}

# Sets CHROMIUM, or leaves it empty for Playwright's own.
need_chromium() {
  installed() { command -v chromium || command -v chromium-browser || command -v google-chrome; }
  CHROMIUM=${CHROMIUM:-$(installed || true)}
  if [ -z "$CHROMIUM" ] && has apt-get && from_system chromium; then CHROMIUM=$(installed || true); fi
  [ -n "$CHROMIUM" ] || npx playwright install chromium || give_up "Chromium is missing." "$(system_command chromium)"
  export CHROMIUM
}
