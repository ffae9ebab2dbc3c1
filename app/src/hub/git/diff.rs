//! Comparing trees and files. No program that the repository names is run for it.

use std::collections::HashMap;

use super::{Git, SUBMODULE_MODE};
use crate::model::{ChangedFile, FileStatus, Result};

const PLAIN: [&str; 3] = ["--no-color", "--no-ext-diff", "--no-textconv"];

impl Git {
    async fn diff_trees(&self, options: &[&str], from: &str, to: &str) -> Result<String> {
        self.run(
            &[
                &["-c", "core.quotePath=false", "diff-tree", "-r", "-M", "--ignore-submodules=none"],
                &PLAIN[..],
                options,
                &[from, to],
            ]
            .concat(),
        )
        .await
    }

    pub async fn changed_files(&self, from: &str, to: &str) -> Result<Vec<ChangedFile>> {
        let mut files = parse(&self.diff_trees(&["-z", "--raw", "--numstat"], from, to).await?);
        self.compare_line_ends(&mut files).await?;
        Ok(files)
    }

    pub async fn differ(&self, a: &str, b: &str) -> Result<bool> {
        Ok(self.ask(&["diff-tree", "--quiet", a, b]).await?.is_none())
    }

    pub async fn patch(&self, from: &str, to: &str) -> Result<String> {
        self.diff_trees(&["--patch"], from, to).await
    }

    /// The id of whatever a tree has at a path, if anything.
    pub async fn object_at(&self, tree: &str, path: &str) -> Result<Option<String>> {
        if path.is_empty() {
            return Ok(None);
        }
        self.ask(&["rev-parse", "--verify", "--quiet", &format!("{tree}:{path}")]).await
    }

    pub async fn blob_size(&self, id: &str) -> Result<u64> {
        Ok(self.run(&["cat-file", "-s", id]).await?.parse().unwrap_or(0))
    }

    pub async fn blob(&self, id: &str) -> Result<Vec<u8>> {
        self.bytes(&["cat-file", "blob", id], b"").await
    }

    /// The hunks between two versions of a file.
    pub async fn hunks(&self, old: &str, new: &str) -> Result<String> {
        self.run(&[&["-c", "diff.suppressBlankEmpty=false", "diff", "--text", "-U3"], &PLAIN[..], &[old, new]].concat())
            .await
    }
}

/// First comes `:MODE MODE ID ID STATUS`, then the path or two, for each file; then the counts of each.
fn parse(listing: &str) -> Vec<ChangedFile> {
    let (mut fields, mut files, mut places) = (listing.split('\0'), Vec::new(), HashMap::new());
    while let Some(field) = fields.next() {
        let mut path = || fields.next().unwrap_or_default().to_owned();
        if let Some([old_mode, new_mode, old, new, letter]) =
            field.strip_prefix(':').and_then(|raw| <[_; 5]>::try_from(raw.split(' ').collect::<Vec<_>>()).ok())
        {
            let status = match letter.get(..1) {
                Some("A") => FileStatus::Added,
                Some("D") => FileStatus::Deleted,
                Some("R") => FileStatus::Renamed,
                _ => FileStatus::Modified,
            };
            // The side that lacks the file has zeros for its id and its mode.
            let present = |value: &str| value.contains(|digit| digit != '0').then(|| value.to_owned());
            let old_path = (status == FileStatus::Renamed).then(&mut path);
            let path = path();
            places.insert(path.clone(), files.len());
            let submodule = [old_mode, new_mode].contains(&SUBMODULE_MODE);
            files.push(ChangedFile {
                path,
                old_path,
                status,
                added: 0,
                removed: 0,
                binary: false,
                old_id: present(old),
                new_id: present(new),
                old_mode: present(old_mode),
                new_mode: present(new_mode),
                line_ends: None,
                submodule,
            });
        } else if let [added, removed, name] = field.splitn(3, '\t').collect::<Vec<_>>()[..] {
            let name = if name.is_empty() { [path(), path()][1].clone() } else { name.into() };
            if let Some(file) = places.get(&name).map(|place| &mut files[*place]) {
                (file.added, file.removed, file.binary) =
                    (added.parse().unwrap_or(0), removed.parse().unwrap_or(0), added == "-");
            }
        }
    }
    files
}
