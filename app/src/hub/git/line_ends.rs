//! Finding the files whose line ends have changed, which a diff shows as identical lines.

use std::collections::{HashMap, HashSet};
use std::sync::{LazyLock, Mutex};

use super::Git;
use crate::hub::locks::guard;
use crate::hub::process;
use crate::model::{ChangedFile, LineEnds, LineEndsChange, Result};

/// The ids of two blobs for each file have to fit on a command line.
const FILES_AT_ONCE: usize = 500;
/// A larger file has no diff to show either.
const MAX_FILE_BYTES: u64 = 10_000_000;
const MAX_REMEMBERED: usize = 20_000;

/// The ids of a file's old and new content.
type Versions = (String, String);

/// An id names its content in every repository, so an answer never goes stale. Most looks then start no program.
static REMEMBERED: LazyLock<Mutex<HashMap<Versions, Option<LineEndsChange>>>> = LazyLock::new(Mutex::default);

/// A line whose end has changed counts as both removed and added, so no other file needs to be read.
fn versions_to_compare(file: &ChangedFile) -> Option<Versions> {
    if file.submodule || file.added == 0 || file.removed == 0 {
        return None;
    }
    file.old_id.clone().zip(file.new_id.clone())
}

/// None if no line of the text has an end.
fn line_ends(text: &[u8]) -> Option<LineEnds> {
    let all = memchr::memchr_iter(b'\n', text).count();
    let with_return = memchr::memmem::find_iter(text, b"\r\n").count();
    match with_return {
        _ if all == 0 => None,
        0 => Some(LineEnds::Lf),
        _ if with_return == all => Some(LineEnds::Crlf),
        _ => Some(LineEnds::Mixed),
    }
}

impl Git {
    /// Fills in each file's `line_ends`.
    pub(super) async fn compare_line_ends(&self, files: &mut [ChangedFile]) -> Result<()> {
        let mut unknown = Vec::new();
        for file in files {
            let Some(versions) = versions_to_compare(file) else { continue };
            match guard(&REMEMBERED).get(&versions) {
                Some(change) => file.line_ends = *change,
                None => unknown.push((versions, file)),
            }
        }

        for batch in unknown.chunks_mut(FILES_AT_ONCE) {
            let pairs: Vec<_> = batch.iter().map(|((old, new), _)| [old.as_str(), new.as_str()]).collect();
            let ends = self.line_ends_of_pairs(&pairs).await?;

            let mut remembered = guard(&REMEMBERED);
            if remembered.len() > MAX_REMEMBERED {
                remembered.clear();
            }
            for (versions, file) in batch {
                let both = ends.get(&versions.0).zip(ends.get(&versions.1));
                file.line_ends = both.filter(|(old, new)| old != new).map(|(&old, &new)| LineEndsChange { old, new });
                remembered.insert(versions.clone(), file.line_ends);
            }
        }
        Ok(())
    }

    /// Leaves out the pairs without any carriage return, which in most repositories is all of them.
    async fn line_ends_of_pairs(&self, pairs: &[[&str; 2]]) -> Result<HashMap<String, LineEnds>> {
        let with_return = self.blobs_with_a_return(pairs.as_flattened()).await?;
        let suspects = pairs.iter().filter(|pair| pair.iter().any(|id| with_return.contains(*id)));
        let ids: Vec<_> = suspects.flatten().copied().collect();

        let mut ends = HashMap::new();
        for group in self.in_groups_by_size(&ids).await? {
            let request: String = group.iter().map(|(id, _)| format!("{id}\n")).collect();
            let printed = self.bytes(&["cat-file", "--batch=%(objectname)"], request.as_bytes()).await?;
            // Each blob comes after a line with its id, and is followed by a newline.
            let mut start = 0;
            for (id, size) in group {
                start += id.len() + 1;
                let text = printed.get(start..start + size).unwrap_or_default();
                ends.extend(line_ends(text).map(|found| (id.to_owned(), found)));
                start += size + 1;
            }
        }
        Ok(ends)
    }

    async fn blobs_with_a_return(&self, ids: &[&str]) -> Result<HashSet<String>> {
        let options = ["--no-color", "--no-textconv", "--no-recurse-submodules", "--threads=1", "--text"];
        let args = [&["grep", "--files-with-matches"][..], &options, &["-F", "-e", "\r"], ids, &["--"]].concat();
        let output = self.output(&args, b"").await?;
        let found_none = output.status.code() == Some(1);
        if found_none {
            return Ok(HashSet::new());
        }
        Ok(process::printed("git", &output)?.lines().map(String::from).collect())
    }

    /// Each blob with its size, in groups that are small enough to hold in memory.
    async fn in_groups_by_size<'a>(&self, ids: &[&'a str]) -> Result<Vec<Vec<(&'a str, usize)>>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let request: String = ids.iter().map(|id| format!("{id}\n")).collect();
        let sizes = self.bytes(&["cat-file", "--batch-check=%(objectsize)"], request.as_bytes()).await?;

        let mut groups = Vec::new();
        let mut group = Vec::new();
        let mut total = 0;
        for (id, size) in ids.iter().zip(String::from_utf8_lossy(&sizes).lines()) {
            let Some(size) = size.parse::<u64>().ok().filter(|size| *size <= MAX_FILE_BYTES) else { continue };
            if total + size > MAX_FILE_BYTES {
                groups.push(std::mem::take(&mut group));
                total = 0;
            }
            group.push((*id, size as usize));
            total += size;
        }
        groups.push(group);
        Ok(groups)
    }
}
