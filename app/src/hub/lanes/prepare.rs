//! Making a new worktree ready to use: its ignored files, its submodules and its ports.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, QuerySelect, Set};
use tempfile::NamedTempFile;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::hub::db::lane::{self, State};
use crate::hub::environment::Variables;
use crate::hub::git::Git;
use crate::hub::home::AtPath;
use crate::hub::toml_file::TomlFile;
use crate::hub::{Hub, blocking, board};
use crate::model::Result;

const PORTS_EACH: u16 = 10;
/// Below those that Linux and macOS hand out by themselves.
const PORTS: std::ops::Range<u16> = 21_000..32_000;

/// Copies the ignored files that the repository's `.worktreeinclude` names.
pub async fn copy_included(repo: &str, worktree: &str) -> Result<()> {
    let path = Path::new(repo).join(".worktreeinclude");
    let listed = TomlFile::read(&path)?.text()?.to_owned();
    if listed.is_empty() {
        return Ok(());
    }
    // git compares bytes, and an accent can be written in two ways.
    let spellings = listed.lines().flat_map(|line| [line.nfc().collect(), line.nfd().collect(), line.to_owned()]);
    let patterns = NamedTempFile::new().at(std::env::temp_dir())?;
    fs::write(&patterns, spellings.collect::<Vec<_>>().join("\n")).at(&patterns)?;
    let (files, repo, worktree) =
        (Git::at(repo).ignored_files_named_by(patterns.path()).await?, PathBuf::from(repo), PathBuf::from(worktree));
    blocking(move || files.iter().try_for_each(|file| copy(&repo, &worktree, file))).await?
}

/// Copies a file or a directory to the same place under another top. A link stays a link, and nothing is overwritten or
/// written through a link.
pub fn copy(from: &Path, to: &Path, path: &Path) -> Result<()> {
    for entry in WalkDir::new(from.join(path)).follow_root_links(false).into_iter().flatten() {
        let Ok(relative) = entry.path().strip_prefix(from) else { continue };
        let target = to.join(relative);
        if entry.file_type().is_dir() || target.exists() || relative.ancestors().any(|part| to.join(part).is_symlink())
        {
            continue;
        }
        fs::create_dir_all(target.parent().unwrap_or(to)).at(&target)?;
        if entry.file_type().is_symlink() {
            fs::read_link(entry.path()).and_then(|link| std::os::unix::fs::symlink(link, &target)).at(&target)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &target).at(entry.path())?;
        }
    }
    Ok(())
}

pub async fn submodules_of(hub: &Hub, repo: &str, worktree: &Path) -> Result<()> {
    if !worktree.join(".gitmodules").is_file() {
        return Ok(());
    }
    // Local ones are allowed where the user has checked the same out in the repository itself.
    let [own, theirs] = [worktree, repo.as_ref()].map(|top| fs::read(top.join(".gitmodules")).ok());
    let may_be_local = own == theirs && Git::at(repo).has_its_submodules().await?;
    Git::at(worktree).for_the_user(hub).await.without_hooks().check_out_submodules(may_be_local).await
}

/// A submodule that can't be fetched, as when offline, leaves the lane usable and with a warning.
pub async fn check_out_submodules(hub: &Hub, row: &lane::Model) -> Result<()> {
    if let Err(error) = submodules_of(hub, &row.repo, row.cwd.as_ref()).await {
        lane::ActiveModel { warning: Set(Some(error.to_string())), ..lane::change(row.id) }.update(&hub.db).await?;
    }
    Ok(())
}

/// Gives the lane its block of ports, unless it has one, and names the first in its environment. With none left,
/// it goes without.
pub async fn add_ports(hub: &Hub, row: &lane::Model, env: &mut Variables) -> Result<()> {
    let _ports = hub.path_locks.hold("ports".into()).await;
    let port = match lane::active(&hub.db, row.id).await?.port {
        Some(port) => port,
        None => {
            let others = lane::Entity::find().filter(lane::Column::State.ne(State::Removed));
            let taken: Vec<Option<u16>> =
                others.select_only().column(lane::Column::Port).into_tuple().all(&hub.db).await?;
            let is_free = |first: &u16| {
                !taken.contains(&Some(*first))
                    && (*first..first + PORTS_EACH).all(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok())
            };
            let Some(port) = PORTS.step_by(PORTS_EACH.into()).find(is_free) else { return Ok(()) };
            lane::ActiveModel { port: Set(Some(port)), ..lane::change(row.id) }.update(&hub.db).await?;
            board::publish(hub, row.id).await?;
            port
        }
    };
    env.extend(["PORT", "AGENTHUB_PORT"].map(|name| (name.into(), port.to_string())));
    Ok(())
}
