//! Single files of a checkout, handled without following links.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::hub::home::text;
use crate::model::{Error, Result};

/// Tells, without reading a file, whether it has been written or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp {
    pub bytes: u64,
    inode: u64,
    mode: u32,
    modified: (i64, i64),
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.symlink_metadata().ok()?;
        Some(Self {
            bytes: file.len(),
            inode: file.ino(),
            mode: file.mode(),
            modified: (file.mtime(), file.mtime_nsec()),
        })
    }
}

/// A hash of a file's mode and bytes, or of a link's target. None if neither is there.
pub fn fingerprint(path: &Path) -> Option<u64> {
    let file = path.symlink_metadata().ok().filter(|file| file.is_file() || file.is_symlink())?;
    let mut hash = Xxh3::new();
    hash.update(&file.mode().to_le_bytes());
    if file.is_symlink() {
        hash.update(fs::read_link(path).ok()?.as_os_str().as_encoded_bytes());
        return Some(hash.digest());
    }
    let mut reader = File::open(path).ok()?;
    let mut chunk = vec![0; 65_536];
    while let count @ 1.. = reader.read(&mut chunk).ok()? {
        hash.update(&chunk[..count]);
    }
    Some(hash.digest())
}

/// Copies a file with its mode, or a link as a link, and makes the directories above it.
pub fn copy_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if from.is_symlink() { symlink(fs::read_link(from)?, to) } else { fs::copy(from, to).map(drop) }
}

/// The files and links under a directory, by their paths from it.
pub fn files_under(directory: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(directory).min_depth(1).into_iter().flatten();
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.filter_map(|entry| Some(entry.path().strip_prefix(directory).ok()?.into())).collect()
}

/// The file or link at a path, or the one that stands where one of its directories would.
fn first_file_on_the_way<'a>(top: &Path, path: &'a Path) -> Option<&'a Path> {
    let parts: Vec<_> = path.ancestors().filter(|part| !part.as_os_str().is_empty()).collect();
    parts.into_iter().rev().find(|part| top.join(part).symlink_metadata().is_ok_and(|found| !found.is_dir()))
}

/// Whether a file or a link is at this path, and no link leads to it.
pub fn has_file(top: &Path, path: &Path) -> bool {
    first_file_on_the_way(top, path) == Some(path)
}

/// What has to go before a file can be at this path.
pub(super) fn files_in_the_way(top: &Path, path: &Path) -> Result<Vec<PathBuf>> {
    if let Some(file) = first_file_on_the_way(top, path) {
        return Ok(vec![file.into()]);
    }
    let inside: Vec<_> = files_under(&top.join(path)).into_iter().map(|file| path.join(file)).collect();
    if inside.iter().any(|file| file.components().any(|part| part.as_os_str() == ".git")) {
        return Err(Error::RepositoryInTheWay { path: text(path) });
    }
    Ok(inside)
}
