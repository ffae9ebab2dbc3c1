//! The lines of one file's diff, a part at a time.

use std::collections::HashMap;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::highlight::{self, Tokens, without_tabs};
use super::{Pen, comments, html};
use crate::hub::Hub;
use crate::hub::changes::notes;
use crate::hub::changes::patch::{self, Line};
use crate::model::{Comment, CommentId, LaneId, Language, LineEnds, Locale, Result, shortened};

const ROWS_IN_PART: usize = 200;
const MAX_LINE_CHARS: usize = 20_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Part {
    pub path: String,
    pub old: Option<String>,
    pub new: Option<String>,
    pub split: bool,
    pub from: usize,
    /// The ids of the comments on this file, with commas between.
    #[serde(default)]
    pub comments: String,
    pub language: Language,
}

impl Part {
    /// Stands in for about this many rows until it is near.
    pub(super) fn placeholder(&self, lane: LaneId, rows: usize) -> AnyView {
        let source = format!("/parts/{lane}?{}", serde_urlencoded::to_string(self).unwrap_or_default());
        view! { <diff-part src=source style=format!("--rows:{rows}")></diff-part> }.into_any()
    }
}

/// For each removed or added line, the one that stands opposite it in the same change.
fn partners(lines: &[Line]) -> Vec<Option<usize>> {
    let (mut partners, mut waiting) = (vec![None; lines.len()], 0..0);
    for (index, line) in lines.iter().enumerate() {
        match line {
            Line::Removed { .. } if waiting.end == index => waiting.end += 1,
            Line::Removed { .. } => waiting = index..index + 1,
            Line::Added { .. } => {
                if let Some(removed) = waiting.next() {
                    (partners[removed], partners[index]) = (Some(index), Some(removed));
                }
            }
            Line::Remark(remark) if remark.starts_with('\\') => {}
            _ => waiting = 0..0,
        }
    }
    partners
}

/// A browser would take a carriage return in the middle of a line for the start of another.
fn text(line: &Line) -> String {
    let text = line.text().strip_suffix('\r').unwrap_or(line.text());
    without_tabs(&shortened(text, MAX_LINE_CHARS)).replace('\r', "␍")
}

/// How one of the lines ends. None for a remark, and for a last line that has no end.
fn line_end(lines: &[Line], index: usize) -> Option<LineEnds> {
    let is_unended = matches!(lines.get(index + 1), Some(Line::Remark(remark)) if remark.starts_with('\\'));
    match &lines[index] {
        Line::Remark(_) => None,
        line if line.text().ends_with('\r') => Some(LineEnds::Crlf),
        _ if is_unended => None,
        _ => Some(LineEnds::Lf),
    }
}

fn has_both_line_ends(lines: &[Line]) -> bool {
    let has = |end: LineEnds| (0..lines.len()).any(|index| line_end(lines, index) == Some(end));
    has(LineEnds::Crlf) && has(LineEnds::Lf)
}

struct Painter<'a> {
    lines: &'a [Line],
    partners: Vec<Option<usize>>,
    tokens: HashMap<usize, Tokens>,
    /// Where all lines end alike, naming each end would only be noise.
    shows_line_ends: bool,
}

impl Painter<'_> {
    fn colour(&mut self, path: &str, shown: &[usize]) {
        let is_old = |index: &usize| matches!(self.lines[*index], Line::Same { .. } | Line::Removed { .. });
        let is_new = |index: &usize| matches!(self.lines[*index], Line::Same { .. } | Line::Added { .. });
        let sides: [Vec<_>; 2] =
            [shown.iter().copied().filter(is_old).collect(), shown.iter().copied().filter(is_new).collect()];
        for side in sides {
            let coloured = highlight::colour(path, side.iter().map(|index| text(&self.lines[*index])).collect());
            self.tokens.extend(side.into_iter().zip(coloured));
        }
    }

    fn code(&self, index: Option<usize>) -> AnyView {
        let Some((index, tokens)) = index.and_then(|index| Some((index, self.tokens.get(&index)?))) else {
            return view! { <code class="blank"></code> }.into_any();
        };
        let changed = self.partners[index]
            .map(|other| highlight::changed_words(&text(&self.lines[index]), &text(&self.lines[other])));
        let painted = highlight::painted(tokens, &changed.unwrap_or_default());
        let end = line_end(self.lines, index).filter(|_| self.shows_line_ends).map(LineEnds::as_str);
        match self.lines[index] {
            Line::Removed { .. } => view! { <del data-end=end>{painted}</del> }.into_any(),
            Line::Added { .. } => view! { <ins data-end=end>{painted}</ins> }.into_any(),
            _ => view! { <code>{painted}</code> }.into_any(),
        }
    }

    /// A number is no text, so that copying lines leaves it out. A line that stayed is commented on by its new one.
    fn row(&self, index: usize, split: bool) -> AnyView {
        let partner = self.partners[index].filter(|_| split);
        let number = |old: Option<u32>, new: Option<u32>, shown: Option<u32>| view! { <i data-old=old data-new=new data-number=shown></i> };
        let (old, new, left, right) = match (&self.lines[index], partner.map(|other| &self.lines[other])) {
            (Line::Remark(remark), _) => {
                return view! { <div class="remark">{shortened(remark, 200)}</div> }.into_any();
            }
            (Line::Same { old, new, .. }, _) => (Some(*old), Some(*new), Some(index), Some(index)),
            (Line::Removed { old, .. }, Some(Line::Added { new, .. })) => {
                (Some(*old), Some(*new), Some(index), partner)
            }
            (Line::Removed { old, .. }, _) => (Some(*old), None, Some(index), None),
            (Line::Added { new, .. }, _) => (None, Some(*new), None, Some(index)),
        };
        let (first, second) =
            (number(old, new.filter(|_| left == right || !split), old), number(old.filter(|_| !split), new, new));
        match split {
            true => view! { <div>{first}{self.code(left)}{second}{self.code(right)}</div> }.into_any(),
            false => view! { <div>{first}{second}{self.code(Some(index))}</div> }.into_any(),
        }
    }
}

/// The line that a comment is shown under, given that it has been moved to the diff's new side.
fn place_of(comment: &Comment, lines: &[Line]) -> Option<usize> {
    let wanted = comment.line.filter(|_| !comment.outdated)?;
    if comment.removed {
        return place_among_removed(&comment.quote, wanted, lines);
    }
    lines.iter().position(|line| matches!(line, Line::Same { new, .. } | Line::Added { new, .. } if *new == wanted))
}

/// The old side differs from one comparison to another, so this goes by the quote: the removed line that reads so in
/// the same place, or else the only such line.
fn place_among_removed(quote: &str, wanted: u32, lines: &[Line]) -> Option<usize> {
    let alike = lines.iter().enumerate().filter_map(|(index, line)| match line {
        Line::Removed { old, text } if notes::quote_of(text) == quote => Some((index, *old)),
        _ => None,
    });
    match alike.collect::<Vec<_>>()[..] {
        [(only, _)] if quote.chars().any(char::is_alphanumeric) => Some(only),
        ref all => all.iter().find(|(_, number)| *number == wanted).map(|(index, _)| *index),
    }
}

/// The first part brings the placeholders of the others.
pub async fn part(hub: &Hub, lane: LaneId, part: Part) -> Result<String> {
    let pen = Pen::new(Locale { language: part.language, tz: "UTC".into() });
    let Some(lines) = patch::lines(hub, lane, part.old.clone(), part.new.clone()).await? else {
        return Ok(html(view! { <p class="hint">{pen.text("diff-too-large")}</p> }));
    };
    let ids = part.comments.split(',').filter_map(|id| id.parse().ok()).map(CommentId).collect();
    let notes = notes::comments_in(hub, lane, ids, part.new.as_deref()).await?;
    crate::hub::blocking(move || {
        let shows_line_ends = part.old.is_some() && part.new.is_some() && has_both_line_ends(&lines);
        let mut painter = Painter { lines: &lines, partners: partners(&lines), tokens: HashMap::new(), shows_line_ends };
        let opposite = |index: usize| painter.partners[index].filter(|_| part.split);
        let rows: Vec<_> = (0..lines.len()).filter(|index| opposite(*index).is_none_or(|other| other > *index)).collect();
        let own: Vec<Vec<_>> =
            rows.iter().skip(part.from).take(ROWS_IN_PART).map(|index| [*index].into_iter().chain(opposite(*index)).collect()).collect();
        let mut shown = own.concat();
        shown.sort_unstable();
        painter.colour(&part.path, &shown);
        let placed: Vec<_> = notes.iter().filter_map(|comment| Some((place_of(comment, &lines)?, comment))).collect();
        let row = |indices: &Vec<usize>| {
            let here = placed.iter().filter(|(index, _)| indices.contains(index));
            (painter.row(indices[0], part.split), here.map(|(_, comment)| comments::inline(&pen, lane, comment)).collect_view())
        };
        let later = (ROWS_IN_PART..if part.from == 0 { rows.len() } else { 0 }).step_by(ROWS_IN_PART);
        let later = later.map(|from| Part { from, ..part.clone() }.placeholder(lane, ROWS_IN_PART.min(rows.len() - from)));
        html(view! {
            <div class="lines" class:split=part.split style=format!("--rows:{}", own.len())>{own.iter().map(row).collect_view()}</div>
            {later.collect_view()}
        })
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_pair_up_within_one_change() {
        let line = |sign| match sign {
            '-' => Line::Removed { old: 1, text: String::new() },
            '+' => Line::Added { new: 1, text: String::new() },
            _ => Line::Same { old: 1, new: 1, text: String::new() },
        };
        let lines: Vec<_> = "--+ +-++".chars().map(line).collect();
        assert_eq!(partners(&lines), [Some(2), None, Some(0), None, None, Some(6), Some(5), None]);
    }
}
