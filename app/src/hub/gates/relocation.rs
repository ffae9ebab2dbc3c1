//! Re-aiming what points into a lane at the worktree that has its merged files.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

pub struct Relocation {
    /// The lane's directory, as it is stored and with its links resolved. A tool may have written down either.
    lane: Vec<PathBuf>,
    merged: PathBuf,
}

/// Resolves `.` and `..` without asking the disk, since a link's target needn't exist.
fn normalised(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    plain
}

/// Whether a byte after a path makes it the path of something else, as `-2` does to `worktrees/fix`.
fn continues_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.".contains(byte) || !byte.is_ascii()
}

impl Relocation {
    pub fn new(lane: &Path, merged: &Path) -> Self {
        let mut spellings: Vec<_> = fs::canonicalize(lane).into_iter().chain([lane.to_owned()]).collect();
        spellings.dedup();
        Self { lane: spellings, merged: merged.to_owned() }
    }

    fn in_merged(&self, path: &Path) -> Option<PathBuf> {
        let inside = self.lane.iter().find_map(|lane| path.strip_prefix(lane).ok())?;
        Some(self.merged.join(inside))
    }

    /// The target for the copy of a link in the lane. What is outside the lane stays the same thing.
    pub fn link_target(&self, link: &Path, target: &Path) -> PathBuf {
        let absolute = link.parent().unwrap_or(link).join(target);
        // A link may also leave the lane and come back through another, as those of `npm link` do.
        let inside = self.in_merged(&normalised(&absolute)).or_else(|| self.in_merged(&fs::canonicalize(link).ok()?));
        let Some(inside) = inside else { return absolute };

        // Package managers compare a link's text, so it is kept wherever it leads to the right place.
        let copy = self.in_merged(link).unwrap_or_default();
        let leads_there = normalised(&copy.parent().unwrap_or(&copy).join(target)) == inside;
        if leads_there { target.to_owned() } else { inside }
    }

    /// A file's content with the lane's path replaced, if it is text that has that path. Python's editable installs,
    /// the first lines of a virtual environment's scripts and CMake's cache all name the source in this way.
    pub fn text(&self, content: &[u8]) -> Option<Vec<u8>> {
        if memchr::memchr(0, content).is_some() {
            return None;
        }
        let mut changed = None::<Vec<u8>>;
        for lane in &self.lane {
            let replaced = self.replace(changed.as_deref().unwrap_or(content), lane.as_os_str().as_bytes());
            changed = replaced.or(changed);
        }
        changed
    }

    fn replace(&self, text: &[u8], lane: &[u8]) -> Option<Vec<u8>> {
        let mut replaced = Vec::new();
        let mut copied = 0;
        for start in memchr::memmem::find_iter(text, lane) {
            let end = start + lane.len();
            if !text.get(end).is_some_and(continues_name) {
                replaced.extend(&text[copied..start]);
                replaced.extend(self.merged.as_os_str().as_bytes());
                copied = end;
            }
        }
        (copied > 0).then(|| [&replaced, &text[copied..]].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relocation() -> Relocation {
        Relocation::new("/absent/fix".as_ref(), "/scratch/merged".as_ref())
    }

    #[test]
    fn a_link_leads_into_the_merged_files_or_to_the_same_thing_outside() {
        let aim = |target: &str| relocation().link_target("/absent/fix/node_modules/a".as_ref(), target.as_ref());
        assert_eq!(aim("../packages/a"), Path::new("../packages/a"));
        assert_eq!(aim("/absent/fix/packages/a"), Path::new("/scratch/merged/packages/a"));
        assert_eq!(aim("../../fix/packages/a"), Path::new("/scratch/merged/packages/a"));
        assert_eq!(normalised(&aim("../../fix-2/a")), Path::new("/absent/fix-2/a"));
    }

    #[test]
    fn only_the_lane_itself_is_replaced_and_only_in_text() {
        let replaced = relocation().text(b"/absent/fix/src:/absent/fix-2:'/absent/fix'").unwrap();
        assert_eq!(replaced, b"/scratch/merged/src:/absent/fix-2:'/scratch/merged'");
        assert_eq!(relocation().text(b"\0/absent/fix/src"), None);
    }
}
