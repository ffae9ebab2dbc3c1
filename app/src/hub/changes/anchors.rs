//! Where a comment's line is now, after the edits and renames since the comment was made.

use std::collections::HashMap;
use std::sync::Arc;

use super::patch::{self, Line};
use super::work::Work;
use super::{look, object_id};
use crate::hub::Hub;
use crate::hub::db::comment;
use crate::model::{ChangedFile, Comment, Result, shortened};

const MAX_QUOTE_CHARS: usize = 200;

/// What a comment keeps of its line.
pub fn quote_of(line: &str) -> String {
    shortened(line.trim(), MAX_QUOTE_CHARS)
}

/// A line's place in a later version of its file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    At(u32),
    /// The line was changed or removed, and stood about here.
    GoneNear(u32),
}

/// Among numbered lines, the nearest that reads as the quote does. A quote such as `}` could be any line, so it counts
/// only in the very place.
fn find_quote<'a>(quote: &str, near: u32, lines: impl Iterator<Item = (u32, &'a str)>) -> Place {
    let is_distinctive = quote.chars().any(char::is_alphanumeric);
    let alike = lines.filter(|(_, text)| quote_of(text) == quote).map(|(number, _)| number);
    let nearest = alike.filter(|number| is_distinctive || *number == near).min_by_key(|number| number.abs_diff(near));
    nearest.map_or(Place::GoneNear(near), Place::At)
}

/// Follows a line of a diff's old side to its new side.
fn through_diff(line: u32, quote: &str, diff: &[Line]) -> Place {
    let mut shifted = line;
    let mut is_removed = false;
    // A removed line stood no later than the end of the change that removed it.
    let mut end_of_change = 1;
    for entry in diff {
        match *entry {
            Line::Same { old, new, .. } if old <= line => {
                shifted = new + (line - old);
                end_of_change = new;
            }
            Line::Same { new, .. } => {
                end_of_change = new;
                break;
            }
            Line::Removed { old, .. } => is_removed |= old == line,
            Line::Added { new, .. } => end_of_change = new,
            Line::Remark(_) => {}
        }
    }
    if !is_removed {
        return Place::At(shifted);
    }

    // To git, a line that was moved or indented is removed and added.
    let added = diff.iter().filter_map(|entry| match entry {
        Line::Added { new, text } => Some((*new, text.as_str())),
        _ => None,
    });
    find_quote(quote, shifted.min(end_of_change), added)
}

/// The ids of a diff's two sides. Without an old side, all the lines are added ones.
type Sides = (Option<String>, String);

/// A file as it is now.
#[derive(Clone)]
struct CurrentFile {
    path: String,
    blob: String,
}

/// Moves comments of one lane, and reads each diff only once for them all.
pub struct Mover<'a> {
    hub: &'a Hub,
    work: &'a Work,
    diffs: HashMap<Sides, Option<Arc<Vec<Line>>>>,
    /// What has become of each commented file, by the path and the tree that it had.
    files: HashMap<(String, Option<String>), Option<CurrentFile>>,
}

impl<'a> Mover<'a> {
    pub fn new(hub: &'a Hub, work: &'a Work) -> Self {
        Self { hub, work, diffs: HashMap::new(), files: HashMap::new() }
    }

    /// The comments as they apply to the lane's files now.
    pub async fn into_current_files(mut self, rows: Vec<comment::Model>) -> Result<Vec<Comment>> {
        let survey = look(self.hub, self.work).await?;
        let mut comments = Vec::new();
        for row in rows {
            let key = (row.path.clone(), row.tree.clone());
            if !self.files.contains_key(&key) {
                let file = self.find_file(&row, &survey.snapshot.tree, &survey.files).await?;
                self.files.insert(key.clone(), file);
            }
            comments.push(match self.files[&key].clone() {
                Some(CurrentFile { path, blob }) => Comment { path, ..self.in_version(row, &blob).await },
                None => Comment { outdated: row.line.is_some() && !row.is_removed, ..row.into() },
            });
        }
        Ok(comments)
    }

    /// The comment as it applies to one version of its file. A removed line is in no later version, and keeps its number.
    pub async fn in_version(&mut self, row: comment::Model, blob: &str) -> Comment {
        let Some(line) = row.line.filter(|_| !row.is_removed && row.blob.as_deref() != Some(blob)) else {
            return row.into();
        };
        match self.place_in(&row, line, blob).await {
            Place::At(line) => Comment { line: Some(line), ..row.into() },
            Place::GoneNear(line) => Comment { line: Some(line), outdated: true, ..row.into() },
        }
    }

    async fn place_in(&mut self, row: &comment::Model, line: u32, blob: &str) -> Place {
        if row.blob.is_some()
            && let Some(diff) = self.diff(row.blob.clone(), blob).await
        {
            return through_diff(line, &row.quote, &diff);
        }
        // The version that was commented on is not stored any more, or never was.
        match self.diff(None, blob).await {
            Some(whole) => find_quote(&row.quote, line, (1..).zip(whole.iter().map(Line::text))),
            None => Place::At(line),
        }
    }

    /// None if one of the versions is too large, or has been pruned.
    async fn diff(&mut self, old: Option<String>, new: &str) -> Option<Arc<Vec<Line>>> {
        let key = (old, new.to_owned());
        if !self.diffs.contains_key(&key) {
            let diff = patch::lines(self.hub, self.work.row.id, key.0.clone(), Some(key.1.clone())).await;
            self.diffs.insert(key.clone(), diff.ok().flatten());
        }
        self.diffs[&key].clone()
    }

    /// A comment's file in `tree`, whose differences from the base are `changed`.
    async fn find_file(
        &self,
        row: &comment::Model,
        tree: &str,
        changed: &[ChangedFile],
    ) -> Result<Option<CurrentFile>> {
        let present = |file: &ChangedFile| Some(CurrentFile { path: file.path.clone(), blob: file.new_id.clone()? });
        let is_renamed = |file: &&ChangedFile| file.old_path.as_ref() == Some(&row.path);

        if let Some(found) = changed.iter().filter(|file| file.path == row.path).find_map(present) {
            return Ok(Some(found));
        }
        if let Some(blob) = self.work.git.object_at(tree, &row.path).await? {
            return Ok(Some(CurrentFile { path: row.path.clone(), blob }));
        }

        // Against the base, a file that the lane added and then renamed is only an added one.
        if let Some(then) = &row.tree
            && let Ok(since) = self.work.workdir.objects().changed_files(object_id(then)?, tree).await
            && let Some(renamed) = since.iter().find(is_renamed)
        {
            return Ok(present(renamed));
        }
        let has_same_content = |file: &&ChangedFile| row.blob.is_some() && file.new_id == row.blob;
        Ok(changed.iter().find(is_renamed).or_else(|| changed.iter().find(has_same_content)).and_then(present))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_followed_through_a_diff() {
        let diff = patch::parse(
            "@@ -3,5 +3,6 @@\n three\n+new\n+new\n four\n-five\n-six\n+  five\n seven\n@@ -20,3 +21 @@\n twenty\n-}\n-end",
        );
        let place = |line, quote| through_diff(line, quote, &diff);
        assert_eq!(place(1, "one"), Place::At(1));
        assert_eq!(place(4, "four"), Place::At(6));
        assert_eq!(place(5, "five"), Place::At(7));
        assert_eq!(place(6, "six"), Place::GoneNear(8));
        assert_eq!(place(12, "twelve"), Place::At(13));
        assert_eq!(place(22, "end"), Place::GoneNear(21));
    }
}
