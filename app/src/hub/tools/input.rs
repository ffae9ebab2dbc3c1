//! A tool's own input box: whether it is empty, and how text is put in it.

use super::dialog::squeezed;
use super::launch::without_shell_escape;

const PROMPTS: [char; 2] = ['❯', '›'];
const TEXT_COLUMN: usize = 2;

/// A screen with its colours, and the cursor's column and row.
pub struct Snapshot {
    pub styled: String,
    pub cursor: (usize, usize),
}

/// The line of the input box that the cursor is on.
#[derive(Debug, PartialEq)]
pub enum Input {
    Empty,
    /// What the line holds, as far as it is one.
    Other(String),
}

#[derive(Clone, Copy, Default)]
struct Cell {
    character: char,
    is_faint: bool,
    is_coloured: bool,
    is_reversed: bool,
}

struct Cells {
    pen: Cell,
    rows: Vec<Vec<Cell>>,
}

impl vte::Perform for Cells {
    fn print(&mut self, character: char) {
        self.rows.last_mut().into_iter().for_each(|row| row.push(Cell { character, ..self.pen }));
    }

    fn execute(&mut self, byte: u8) {
        self.rows.extend((byte == b'\n').then(Vec::new));
    }

    fn csi_dispatch(&mut self, parameters: &vte::Params, _: &[u8], _: bool, action: char) {
        let mut codes = parameters.iter().filter(|_| action == 'm');
        while let Some(code) = codes.next() {
            match code {
                [0] => self.pen = Cell::default(),
                [faint @ (2 | 22)] => self.pen.is_faint = *faint == 2,
                [reversed @ (7 | 27)] => self.pen.is_reversed = *reversed == 7,
                [30..=37 | 90..=97] => self.pen.is_coloured = true,
                [39] => self.pen.is_coloured = false,
                [ground @ (38 | 48 | 58)] => {
                    self.pen.is_coloured |= *ground == 38;
                    let values = if codes.next() == Some(&[2]) { 3 } else { 1 };
                    codes.nth(values - 1);
                }
                _ => {}
            }
        }
    }
}

impl Input {
    /// An empty box may show a greyed suggestion, with the cursor drawn on its first letter.
    pub fn of(Snapshot { styled, cursor: (column, row) }: &Snapshot) -> Self {
        let mut cells = Cells { pen: Cell::default(), rows: vec![Vec::new()] };
        vte::Parser::new().advance(&mut cells, styled.as_bytes());
        let text =
            |row| cells.rows.get(row).into_iter().flatten().map(|cell: &Cell| cell.character).collect::<String>();
        let typed =
            cells.rows.get(*row).into_iter().flatten().skip(TEXT_COLUMN).filter(|cell| !cell.character.is_whitespace());
        let (grey, plain): (Vec<&Cell>, _) = typed.partition(|cell| cell.is_faint || cell.is_coloured);
        let is_blank = plain.iter().all(|cell| cell.is_reversed && !grey.is_empty());
        let is_empty = *column == TEXT_COLUMN
            && text(*row).starts_with(PROMPTS)
            && is_blank
            && squeezed(&text(row + 1)).is_empty();
        if is_empty { Self::Empty } else { Self::Other(text(*row)) }
    }
}

/// A message as it is pasted. A last word with `@` or `$` would open a picker, which would take the Enter.
pub fn for_pasting(message: &str) -> String {
    let opens_picker = message.split_whitespace().next_back().is_some_and(|word| word.starts_with(['@', '$']));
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
        assert!(!is_empty("❯ half a thought\n────", 16));
        assert!(!is_empty("\x1b[48;2;2;2;2m› with the cursor at its start\n", 2));
        assert!(!is_empty("❯ \x1b[7mx\x1b[0m\n────", 2));
        assert!(!is_empty("❯ \n  on the second line", 2));
        assert!(!is_empty("! \n────", 2));
    }
}
