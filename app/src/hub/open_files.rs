//! The limit on open files. The server needs several for each agent and each tab, and macOS starts it with 256.

use std::sync::OnceLock;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The most that every release of macOS accepts. A far higher limit slows down programs that close every descriptor.
const WANTED: u64 = 10_240;

static USERS_LIMIT: OnceLock<u64> = OnceLock::new();

/// Raises this process's limit, as far as the hard limit lets it.
pub fn raise_limit() {
    let Some(limit) = getrlimit(Resource::Nofile).current.filter(|limit| *limit < WANTED) else { return };
    USERS_LIMIT.get_or_init(|| limit);
    set_limit(WANTED);
}

/// The limit that the server was started with, if it has raised it.
pub(super) fn users_limit() -> Option<u64> {
    USERS_LIMIT.get().copied()
}

pub(super) fn set_limit(wanted: u64) {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let current = Some(maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current, maximum }) {
        tracing::warn!("the limit on open files couldn't be set to {wanted}: {error}");
    }
}
