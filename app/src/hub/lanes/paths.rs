//! Directories as people type them: finding the one meant, and suggesting others.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use sea_orm::{ColumnTrait, EntityTrait, QueryOrder, QuerySelect};
use unicode_normalization::UnicodeNormalization;

use crate::hub::db::lane;
use crate::hub::home::expand_tilde;
use crate::hub::{Hub, blocking};
use crate::model::{PathFault, Result, fold};

const SUGGESTIONS: usize = 30;
const RECENT: usize = 6;

/// The real path of a directory, with links resolved.
pub fn resolve(typed: &str) -> Result<String, PathFault> {
    let readings = readings(typed);
    if readings.iter().any(|path| path.as_os_str().is_empty()) {
        return Err(PathFault::Empty);
    }
    let mut absolute = readings.iter().filter(|path| path.is_absolute()).peekable();
    let likeliest = *absolute.peek().ok_or(PathFault::Relative)?;
    let path = absolute.find(|path| path.exists()).unwrap_or(likeliest);
    let real =
        path.canonicalize().and_then(|real| real.read_dir().map(|_| real)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => PathFault::Missing,
            ErrorKind::NotADirectory => PathFault::NotDirectory,
            ErrorKind::PermissionDenied => PathFault::Denied,
            _ => PathFault::Malformed,
        })?;
    real.into_os_string().into_string().ok().filter(|real| !real.contains(char::is_control)).ok_or(PathFault::Malformed)
}

/// What may be meant, most literal first: a path is often pasted with quotes or a shell's escapes, and accents are
/// typed in either Unicode form.
fn readings(typed: &str) -> Vec<PathBuf> {
    let bare = unquoted(typed);
    let unescaped = shlex::split(typed).filter(|words| words.len() == 1).unwrap_or_default();
    let spellings = [typed, bare].into_iter().chain(unescaped.iter().map(String::as_str));
    let forms = spellings.flat_map(|path| [path.to_owned(), path.nfc().collect(), path.nfd().collect()]);
    forms.map(|path| expand_tilde(Path::new(&path))).collect()
}

fn unquoted(typed: &str) -> &str {
    typed.trim().trim_matches(['"', '\'', '“', '”', '‘', '’'])
}

/// Directories that complete what was typed; for nothing, the repositories of the latest lanes.
pub async fn suggest(hub: &Hub, typed: String) -> Result<Vec<String>> {
    if !unquoted(&typed).is_empty() {
        return blocking(move || completions(unquoted(&typed))).await;
    }
    let repos = lane::Entity::find().select_only().column(lane::Column::Repo).group_by(lane::Column::Repo);
    let repos: Vec<String> = repos.order_by_desc(lane::Column::Id.max()).into_tuple().all(&hub.db).await?;
    blocking(move || repos.into_iter().filter(|repo| Path::new(repo).is_dir()).take(RECENT).collect()).await
}

fn completions(typed: &str) -> Vec<String> {
    let Some((parent, start)) = typed.rsplit_once('/').or((typed == "~").then_some(("~", ""))) else {
        return Vec::new();
    };
    let start = fold(start);
    let Ok(directory) = resolve(&format!("{parent}/")) else { return Vec::new() };
    let entries = Path::new(&directory).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| fold(name).starts_with(&start) && (start.starts_with('.') || !name.starts_with('.')))
        .collect();
    names.sort_by_cached_key(|name| fold(name));
    let directories = names.into_iter().filter(|name| Path::new(&directory).join(name).is_dir());
    directories.take(SUGGESTIONS).map(|name| format!("{parent}/{name}")).collect()
}
