//! The lines of one file's diff. The last few are kept, since a long one is asked for a part at a time.

use std::sync::{Arc, Mutex};

use super::object_id;
use super::work::Work;
use crate::hub::Hub;
use crate::hub::locks::guard;
use crate::model::{LaneId, Result};

const MAX_FILE_BYTES: u64 = 10_000_000;
const KEPT: usize = 3;
/// A shorter diff is asked for only once.
const WORTH_KEEPING: usize = 200;

/// The text of a line that ends in CRLF keeps its carriage return.
#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    /// A hunk's `@@` line, or git's remark that a file ends without a newline.
    Remark(String),
    Same {
        old: u32,
        new: u32,
        text: String,
    },
    Removed {
        old: u32,
        text: String,
    },
    Added {
        new: u32,
        text: String,
    },
}

impl Line {
    pub fn text(&self) -> &str {
        let (Self::Remark(text) | Self::Same { text, .. } | Self::Removed { text, .. } | Self::Added { text, .. }) =
            self;
        text
    }
}

type Versions = (Option<String>, Option<String>);

#[derive(Default)]
pub struct Patches(Mutex<Vec<(Versions, Arc<Vec<Line>>)>>);

/// None if the file is too large to show.
pub async fn lines(
    hub: &Hub,
    lane: LaneId,
    old: Option<String>,
    new: Option<String>,
) -> Result<Option<Arc<Vec<Line>>>> {
    let (git, versions) = (Work::of(hub, lane).await?.git, (old, new));
    if let Some((_, lines)) = guard(&hub.patches.0).iter().find(|(kept, _)| *kept == versions) {
        return Ok(Some(lines.clone()));
    }
    for id in [&versions.0, &versions.1].into_iter().flatten() {
        if git.blob_size(object_id(id)?).await? > MAX_FILE_BYTES {
            return Ok(None);
        }
    }
    let whole = async |id: &str, line: fn(u32, String) -> Line| {
        git.blob(id).await.map(|bytes| {
            (1..)
                .zip(String::from_utf8_lossy(&bytes).split_terminator('\n'))
                .map(|(number, text)| line(number, text.into()))
                .collect()
        })
    };
    let lines = Arc::new(match &versions {
        (Some(old), Some(new)) => parse(&git.hunks(old, new).await?),
        (Some(old), None) => whole(old, |old, text| Line::Removed { old, text }).await?,
        (None, Some(new)) => whole(new, |new, text| Line::Added { new, text }).await?,
        (None, None) => Vec::new(),
    });
    if lines.len() > WORTH_KEEPING {
        let mut kept = guard(&hub.patches.0);
        kept.insert(0, (versions, lines.clone()));
        kept.truncate(KEPT);
    }
    Ok(Some(lines))
}

pub(super) fn parse(hunks: &str) -> Vec<Line> {
    let (mut old, mut new) = (0, 0);
    let next = |number: &mut u32| std::mem::replace(number, number.saturating_add(1));
    let line = |line: &str| match line.split_at_checked(1) {
        Some(("+", text)) => Line::Added { new: next(&mut new), text: text.into() },
        Some(("-", text)) => Line::Removed { old: next(&mut old), text: text.into() },
        Some((" ", text)) => Line::Same { old: next(&mut old), new: next(&mut new), text: text.into() },
        _ => {
            let mut starts =
                line.split(' ').skip(1).filter_map(|range| range.get(1..)?.split(',').next()?.parse().ok());
            if line.starts_with("@@") {
                (old, new) = (starts.next().unwrap_or(0), starts.next().unwrap_or(0));
            }
            Line::Remark(line.into())
        }
    };
    hunks.split_terminator('\n').skip_while(|line| !line.starts_with("@@")).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::Line::*;

    #[test]
    fn each_line_gets_its_numbers_whatever_it_begins_with() {
        let lines = super::parse(
            "--- a/x\n+++ b/x\n@@ -7,2 +9 @@ fn a\n--- gone\n @@ kept\r\n+++ new\n\\ No newline at end of file",
        );
        let expected = [
            Remark("@@ -7,2 +9 @@ fn a".into()),
            Removed { old: 7, text: "-- gone".into() },
            Same { old: 8, new: 9, text: "@@ kept\r".into() },
            Added { new: 10, text: "++ new".into() },
            Remark("\\ No newline at end of file".into()),
        ];
        assert_eq!(lines, expected);
    }
}
