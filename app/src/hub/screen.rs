//! A pane's screen as tmux captures it, read into cells and written as HTML.

use std::fmt::Write;

use vte::ansi::{Attr, Color, Handler, NamedColor, Processor, Rgb, StdSyncHandler};

/// A screen with its colours, and the cursor's column and row.
pub struct Snapshot {
    pub styled: String,
    pub cursor: (usize, usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Pen {
    pub colour: Option<Color>,
    background: Option<Color>,
    is_bold: bool,
    pub is_faint: bool,
    pub is_reversed: bool,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub character: char,
    pub pen: Pen,
}

struct Reader {
    pen: Pen,
    rows: Vec<Vec<Cell>>,
}

impl Handler for Reader {
    fn input(&mut self, character: char) {
        self.rows.last_mut().into_iter().for_each(|row| row.push(Cell { character, pen: self.pen }));
    }

    fn linefeed(&mut self) {
        self.rows.push(Vec::new());
    }

    fn terminal_attribute(&mut self, attribute: Attr) {
        let chosen = |colour| {
            Some(colour).filter(|_| !matches!(colour, Color::Named(NamedColor::Foreground | NamedColor::Background)))
        };
        match attribute {
            Attr::Reset => self.pen = Pen::default(),
            Attr::Bold => self.pen.is_bold = true,
            Attr::Dim => self.pen.is_faint = true,
            Attr::CancelBoldDim => (self.pen.is_bold, self.pen.is_faint) = (false, false),
            Attr::Reverse | Attr::CancelReverse => self.pen.is_reversed = attribute == Attr::Reverse,
            Attr::Foreground(colour) => self.pen.colour = chosen(colour),
            Attr::Background(colour) => self.pen.background = chosen(colour),
            _ => {}
        }
    }
}

pub fn rows(styled: &str) -> Vec<Vec<Cell>> {
    let mut reader = Reader { pen: Pen::default(), rows: vec![Vec::new()] };
    Processor::<StdSyncHandler>::new().advance(&mut reader, styled.as_bytes());
    reader.rows
}

pub fn text(cells: &[Cell]) -> String {
    cells.iter().map(|cell| cell.character).collect()
}

/// For a small tile, so blank lines are kept only singly and between others.
pub fn html(styled: &str) -> String {
    let is_blank = |row: &[Cell]| row.iter().all(|cell| cell.character.is_whitespace());
    let (mut rows, mut html) = (rows(styled), String::new());
    rows.dedup_by(|a, b| is_blank(a) && is_blank(b));
    for row in rows {
        for run in row.chunk_by(|a, b| a.pen == b.pen).filter(|_| !is_blank(&row)) {
            let words = text(run).replace('&', "&amp;").replace('<', "&lt;");
            let _ = match run[0].pen.style() {
                style if style.is_empty() => write!(html, "{words}"),
                style => write!(html, "<span style=\"{style}\">{words}</span>"),
            };
        }
        html.push('\n');
    }
    html.trim_matches('\n').into()
}

impl Pen {
    fn style(self) -> String {
        let (mut colour, mut background) = (self.colour.map(css), self.background.map(css));
        if self.is_reversed {
            (colour, background) =
                (background.or(Some("var(--console)".into())), colour.or(Some("var(--console-text)".into())));
        }
        let parts = [
            colour.map(|colour| format!("color:{colour}")),
            background.map(|colour| format!("background:{colour}")),
            self.is_bold.then(|| "font-weight:700".into()),
            self.is_faint.then(|| "opacity:.7".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(";")
    }
}

/// The first sixteen colours are the stylesheet's; the rest are xterm's cube and greys.
fn css(colour: Color) -> String {
    let level = |step: u8| if step == 0 { 0 } else { 55 + step * 40 };
    let (r, g, b) = match colour {
        Color::Named(name) => return format!("var(--ansi-{})", name as usize),
        Color::Indexed(index @ 0..16) => return format!("var(--ansi-{index})"),
        Color::Indexed(index @ 16..232) => {
            (level((index - 16) / 36), level((index - 16) / 6 % 6), level((index - 16) % 6))
        }
        Color::Indexed(index) => [8 + (index - 232) * 10; 3].into(),
        Color::Spec(Rgb { r, g, b }) => (r, g, b),
    };
    format!("#{r:02x}{g:02x}{b:02x}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_screen_keeps_its_colours_and_stays_text() {
        let styled = "\n\x1b[31m<b>&\x1b[39m ok\n\n  \n\x1b[1;38;5;196mred\x1b[0m\x1b]8;;http://x\x1b\\link\n\n";
        assert_eq!(
            super::html(styled),
            "<span style=\"color:var(--ansi-1)\">&lt;b>&amp;</span> ok\n\n<span style=\"color:#ff0000;font-weight:700\">red</span>link"
        );
    }
}
