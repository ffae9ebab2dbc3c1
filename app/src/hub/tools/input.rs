//! A tool's own input box: whether it is empty, and how text is put in it.

use vte::ansi::{Color, Rgb};

use super::launch::without_shell_escape;
use crate::hub::screen::{self, Cell, Snapshot};

const PROMPTS: [char; 2] = ['❯', '›'];
const TEXT_COLUMN: usize = 2;
const IMAGE: &str = "[Image#";
const LONG_PASTE: &str = "[Pasted";

/// The line of the input box that the cursor is on.
#[derive(Debug, PartialEq)]
pub enum Input {
    Empty,
    /// What the line holds, as far as it is one.
    Other(String),
}

/// As a suggestion or a hint is drawn. A pasted text's label, or a command, has a real colour.
fn is_grey(cell: &Cell) -> bool {
    cell.pen.is_faint || matches!(cell.pen.colour, Some(Color::Spec(Rgb { r, g, b })) if r == g && g == b && r < 200)
}

fn is_rule(cells: &[Cell]) -> bool {
    cells.first().is_some_and(|cell| cell.character == '─')
}

impl Input {
    /// An empty box shows a suggestion, perhaps with the cursor drawn on its first letter, or else ends on the next
    /// line. A blank line could be the first of a draft.
    pub fn of(Snapshot { styled, cursor: (column, row) }: &Snapshot) -> Self {
        let rows = screen::rows(styled);
        let (cells, below) = (rows.get(*row).map_or(&[][..], Vec::as_slice), rows.get(row + 1..).unwrap_or_default());
        let typed = cells.iter().skip(TEXT_COLUMN).filter(|cell| !cell.character.is_whitespace());
        let (grey, plain): (Vec<&Cell>, _) = typed.partition(|cell| is_grey(cell));
        let has_suggestion = !grey.is_empty() && plain.iter().all(|cell| cell.pen.is_reversed);
        let ends = below.first().is_some_and(|next| is_rule(next)) || screen::text(&below.concat()).trim().is_empty();
        let line = screen::text(cells);
        let is_empty =
            *column == TEXT_COLUMN && line.starts_with(PROMPTS) && (has_suggestion || (plain.is_empty() && ends));
        if is_empty { Self::Empty } else { Self::Other(line) }
    }
}

/// The cells of the input box, up to the end of the cursor's line. A box that has scrolled shows no prompt.
fn contents(Snapshot { styled, cursor: (_, row) }: &Snapshot) -> Vec<Cell> {
    let mut rows = screen::rows(styled);
    rows.truncate(row + 1);
    let top = rows
        .iter()
        .rposition(|cells| is_rule(cells) || cells.first().is_some_and(|cell| PROMPTS.contains(&cell.character)));
    let top = top.map(|top| top + usize::from(is_rule(&rows[top])));
    rows.split_off(top.unwrap_or(rows.len().saturating_sub(1))).concat()
}

/// Only ASCII is compared, since terminals differ in how they keep the rest.
fn comparable(text: &str) -> String {
    text.chars().filter(char::is_ascii_graphic).collect()
}

/// The text without the `[Image #1]` or `[Pasted text #1]` that stand for something pasted.
fn without(label: &str, text: &str) -> String {
    let mut parts = text.split(label);
    let first = parts.next().unwrap_or_default();
    [first].into_iter().chain(parts.map(|part| part.split_once(']').map_or(part, |(_, rest)| rest))).collect()
}

pub fn count_images(snapshot: &Snapshot) -> usize {
    comparable(&screen::text(&contents(snapshot))).matches(IMAGE).count()
}

/// Whether the box holds this paste and nothing that was typed around it. Its start may have scrolled out of view, and
/// a greyed hint may follow a slash command.
pub fn holds_only(snapshot: &Snapshot, pasted: &str) -> bool {
    let (cells, pasted) = (contents(snapshot), without(IMAGE, &comparable(pasted)));
    let is_hint = |cell: &Cell| is_grey(cell) || cell.pen.is_reversed || cell.character.is_whitespace();
    let before_hint = cells.iter().rposition(|cell| !is_hint(cell)).map_or(0, |last| last + 1);
    [&cells[..], &cells[..before_hint]].into_iter().any(|cells| {
        let shown = without(IMAGE, &comparable(&screen::text(cells)));
        pasted.ends_with(&shown) || without(LONG_PASTE, &shown).is_empty()
    })
}

/// A message as it is pasted. A last word with `@`, `$` or `:` would open a picker, which would take the Enter, and
/// a last backslash would make that a line break.
pub fn for_pasting(message: &str) -> String {
    let opens_picker = message
        .split_whitespace()
        .next_back()
        .is_some_and(|word| word.starts_with(['@', '$', ':']) || word.ends_with('\\'));
    without_shell_escape(message) + if opens_picker { " " } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_empty(lines: &str, column: usize) -> bool {
        Input::of(&Snapshot { styled: format!("\x1b[38;2;2;7;2m────\x1b[39m\n{lines}"), cursor: (column, 1) })
            == Input::Empty
    }

    #[test]
    fn a_suggestion_is_empty_and_a_draft_is_not() {
        assert!(is_empty("❯\u{a0}\x1b[7m \x1b[0m\n────", 2));
        assert!(is_empty("❯ \x1b[7mT\x1b[0m\x1b[2mry this\n────", 2));
        assert!(is_empty("\x1b[1m›\x1b[0m\x1b[48;2;39;41;43m \x1b[2mAsk Codex\n", 2));
        assert!(is_empty("› \x1b[2mAsk Codex\x1b[0m\n   a warning", 2));
        assert!(!is_empty("❯ half a thought\n────", 16));
        assert!(!is_empty("\x1b[48;2;2;2;2m› with the cursor at its start\n", 2));
        assert!(!is_empty("❯ \x1b[7mx\x1b[0m\n────", 2));
        assert!(!is_empty("❯ \n  on the second line", 2));
        assert!(!is_empty("❯ \n\n  on the third line\n────", 2));
        assert!(!is_empty("› \x1b[36m[Pasted Content 1492 chars]\x1b[0m\n\n  GPT", 2));
        assert!(!is_empty("! \n────", 2));
    }

    #[test]
    fn a_paste_is_told_from_one_with_typing_around_it() {
        for (lines, pasted, expected) in [
            ("❯ Sửa lỗi\n  này", "Sửa lỗi này", true),
            ("› [Image #1] look", "look", true),
            ("❯ [Pasted text #1 +30 lines]", "a long text", true),
            ("❯ /model \x1b[2m[name]", "/model", true),
            ("❯ xSửa lỗi\n  này", "Sửa lỗi này", false),
            ("─── ↑ 4 more ───\n  its end", "a long text, and its end", true),
            ("❯ look rm", "look", false),
            ("› t[Pasted Content 1200 chars]", "a long text", false),
        ] {
            let snapshot = Snapshot { styled: format!("❯ earlier\n{lines}"), cursor: (0, lines.lines().count()) };
            assert_eq!(holds_only(&snapshot, pasted), expected, "{lines}");
        }
    }
}
