//! Giving the merged worktree its own copy of what a lane has installed and built. With links in place of copies, a
//! check would find the lane's source through them, and could write to the lane.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tokio_util::sync::CancellationToken;
use walkdir::{DirEntry, WalkDir};

use super::relocation::Relocation;
use crate::hub::home::{AtPath, text};
use crate::hub::locks::guard;
use crate::hub::os;
use crate::model::{Error, Result};

/// What may be copied byte by byte, where the file system can't share the data between two files.
const MAX_COPIED_BYTES: u64 = 8_000_000_000;
/// A larger file is not searched for the lane's path.
const MAX_TEXT_BYTES: u64 = 2_000_000;
/// Most of the time goes to waiting for the system to make many small files.
const THREADS: usize = 4;

pub struct Copier {
    lane: PathBuf,
    merged: PathBuf,
    relocation: Relocation,
    stop: CancellationToken,
}

/// rustc's incremental state is often half of a `target` directory, and is of no use under another path. A `.git` file
/// would let a check change the repository that it names.
fn is_wanted(entry: &DirEntry) -> bool {
    match entry.file_name().to_str() {
        Some("incremental") => !entry.path().with_file_name(".fingerprint").is_dir(),
        Some(".git") => entry.file_type().is_dir(),
        _ => true,
    }
}

/// Everything at and below a path, each directory before what it holds. No link is followed.
fn walk(path: &Path) -> impl Iterator<Item = DirEntry> + Send + use<> {
    WalkDir::new(path).follow_root_links(false).into_iter().filter_entry(is_wanted).flatten()
}

impl Copier {
    pub fn new(lane: &Path, merged: &Path, stop: CancellationToken) -> Self {
        Self { lane: lane.into(), merged: merged.into(), relocation: Relocation::new(lane, merged), stop }
    }

    /// Copies these files and directories of the lane, and returns the names of those that are too large for that.
    pub fn copy_all(&self, ignored: &[PathBuf]) -> Result<Vec<String>> {
        // git gives a directory with a slash at its end, which would have a link followed.
        let mut sized: Vec<_> = ignored.iter().map(|path| self.measure(path.components().collect())).collect();
        sized.sort();

        let mut room = self.room()?;
        let mut left_out = Vec::new();
        for (bytes, path) in sized {
            if bytes <= room {
                room -= bytes;
            } else if !self.can_share_data(&path) {
                left_out.push(text(path.strip_prefix(&self.lane).unwrap_or(&path)));
                continue;
            }
            self.copy_tree(&path)?;
        }
        Ok(left_out)
    }

    /// Half of the free space is left for the checks, and for the agents.
    fn room(&self) -> Result<u64> {
        let disk = rustix::fs::statvfs(&self.merged).map_err(io::Error::from).at(&self.merged)?;
        Ok(MAX_COPIED_BYTES.min(disk.f_bavail.saturating_mul(disk.f_frsize) / 2))
    }

    fn measure(&self, path: PathBuf) -> (u64, PathBuf) {
        let entries = walk(&path).take_while(|_| !self.stop.is_cancelled());
        (entries.filter_map(|entry| entry.metadata().ok()).map(|found| found.len()).sum(), path)
    }

    fn can_share_data(&self, path: &Path) -> bool {
        let sample = walk(path).find(|entry| entry.file_type().is_file());
        sample.is_some_and(|sample| os::can_clone(sample.path(), &self.merged))
    }

    fn copy_tree(&self, path: &Path) -> Result<()> {
        let Ok(relative) = path.strip_prefix(&self.lane) else { return Ok(()) };
        // The merged files may have a file or a link where the lane has one of the directories above.
        let is_no_directory = |above: &Path| self.merged.join(above).symlink_metadata().is_ok_and(|it| !it.is_dir());
        if relative.ancestors().any(is_no_directory) {
            return Ok(());
        }
        let parent = self.merged.join(relative.parent().unwrap_or(relative));
        fs::create_dir_all(&parent).at(&parent)?;

        let files = Mutex::new(self.make_directories(path));
        let next = || guard(&files).next();
        let copy_files = || -> Result<()> {
            while let Some(entry) = next() {
                self.copy_entry(&entry?)?;
            }
            Ok(())
        };
        if !path.is_dir() {
            return copy_files();
        }
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(copy_files)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| Error::internal("a copy panicked"))?)
        })
    }

    fn destination(&self, entry: &DirEntry) -> PathBuf {
        self.merged.join(entry.path().strip_prefix(&self.lane).unwrap_or(entry.file_name().as_ref()))
    }

    /// Makes each directory of a tree as the walk comes to it, and yields the rest. The copies can be written to, so
    /// that they can be removed afterwards.
    fn make_directories(&self, path: &Path) -> impl Iterator<Item = Result<DirEntry>> + Send {
        let mut entries = WalkDir::new(path).follow_root_links(false).into_iter().filter_entry(is_wanted);
        std::iter::from_fn(move || {
            while !self.stop.is_cancelled() {
                let Ok(entry) = entries.next()? else { continue };
                if !entry.file_type().is_dir() {
                    return Some(Ok(entry));
                }
                let copy = self.destination(&entry);
                match copy.symlink_metadata() {
                    Ok(found) if found.is_dir() => {}
                    Ok(_) => entries.skip_current_dir(),
                    Err(_) => {
                        if let Err(error) = fs::create_dir(&copy).at(&copy) {
                            return Some(Err(error));
                        }
                    }
                }
            }
            None
        })
    }

    /// A merged file is never overwritten. Sockets and pipes are left out.
    fn copy_entry(&self, entry: &DirEntry) -> Result<()> {
        let original = entry.path();
        let copy = self.destination(entry);
        if copy.symlink_metadata().is_ok() {
            return Ok(());
        }
        let copied = if entry.file_type().is_symlink() {
            fs::read_link(original).and_then(|target| symlink(self.relocation.link_target(original, &target), &copy))
        } else if entry.file_type().is_file() {
            self.copy_file(original, &copy)
        } else {
            Ok(())
        };
        match copied {
            // A program in the lane has removed it since, or a check there couldn't have read it either.
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => Ok(()),
            copied => copied.at(original),
        }
    }

    fn copy_file(&self, original: &Path, copy: &Path) -> io::Result<()> {
        let metadata = original.metadata()?;
        let relocated = match metadata.len() {
            ..=MAX_TEXT_BYTES => self.relocation.text(&fs::read(original)?),
            _ => None,
        };
        match relocated {
            Some(content) => {
                fs::write(copy, content).and_then(|()| fs::set_permissions(copy, metadata.permissions()))?
            }
            // This shares the data where the file system can, as Btrfs, XFS and APFS do.
            None => _ = fs::copy(original, copy)?,
        }
        // With its old time, what the lane has built is older than the merged source, and so is built again.
        File::open(copy)?.set_modified(metadata.modified()?)
    }
}
