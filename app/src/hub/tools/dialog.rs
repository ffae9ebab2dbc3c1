//! Reading a dialog off a pane's screen. Both tools draw one as text, a list with a cursor, and a line of key hints.

use super::signals::Call;
use crate::model::ActionKind;

const CURSORS: [char; 3] = ['❯', '›', '>'];

#[derive(Clone, Debug, PartialEq)]
pub struct Dialog {
    /// Everything on the screen above the options.
    pub above: Vec<String>,
    /// Each with the lines below it, which are its wrapped end or its description.
    pub options: Vec<String>,
    is_numbered: bool,
    cursor: usize,
}

/// What a dialog asks, as far as that can be vouched for.
#[derive(Debug, PartialEq)]
pub struct Reading {
    pub call: Call,
    /// Whether all of it was read. Only then may anything but Deny be chosen.
    pub is_whole: bool,
}

/// A line's column, counted in characters with the cursor as a blank, and its text.
fn indented(line: &str) -> (usize, &str) {
    let text = line.trim_start();
    let text = text.strip_prefix(CURSORS).filter(|rest| rest.starts_with(' ')).unwrap_or(text).trim_start();
    (line[..line.len() - text.len()].chars().count(), text.trim_end())
}

fn has_cursor(line: &str) -> bool {
    line.trim_start().strip_prefix(CURSORS).is_some_and(|rest| rest.starts_with(' ')) && indented(line).0 <= 4
}

fn is_rule(line: &str) -> bool {
    line.starts_with(['─', '▔'])
}

/// What a screen with no list of options says, below its last rule.
pub fn last_words(screen: &str) -> String {
    let lines: Vec<_> = screen.trim_end().lines().map(String::from).collect();
    plain(&lines[lines.iter().rposition(|line| is_rule(line)).unwrap_or(lines.len().saturating_sub(8))..])
}

impl Dialog {
    pub fn on(screen: &str) -> Option<Self> {
        let lines: Vec<_> = screen.trim_end().lines().collect();
        let cursor_line = lines.iter().rposition(|line| has_cursor(line))?;
        let is_hint = |line: &&str| ["enter ", "esc to cancel"].iter().any(|hint| line.to_lowercase().contains(hint));
        // On a narrow pane the hints wrap.
        let hints = lines.len().saturating_sub(2).max(cursor_line + 1);
        let end = hints + lines.get(hints..)?.iter().position(is_hint)?;
        let (column, chosen) = indented(lines[cursor_line]);
        let at_column =
            |line: &&str| Some(indented(line)).filter(|(at, text)| *at == column && !text.is_empty()).is_some();

        let is_numbered = chosen.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok());
        // An earlier prompt has the same mark as a cursor, and a dialog with no options may be drawn below it.
        if !is_numbered && lines[cursor_line..end].iter().any(|line| is_rule(line)) {
            return None;
        }
        let first = if is_numbered {
            lines[..=cursor_line].iter().rposition(|line| at_column(line) && indented(line).1.starts_with("1. "))?
        } else {
            lines[..cursor_line].iter().rposition(|line| !at_column(line))? + 1
        };
        let (mut options, mut cursor) = (Vec::<String>::new(), 0);
        for (index, line) in lines.iter().enumerate().take(end).skip(first) {
            let (at, text) = indented(line);
            let label = if is_numbered { text.strip_prefix(&format!("{}. ", options.len() + 1)) } else { Some(text) };
            match (label.filter(|_| at_column(line)), options.last_mut()) {
                (Some(label), _) => options.push(label.into()),
                (None, Some(option)) if at > column && !text.is_empty() => *option = format!("{option}\n{text}"),
                _ => {}
            }
            if index == cursor_line {
                cursor = options.len().checked_sub(1)?;
            }
        }
        let above = lines[..first].iter().map(|line| line.trim_end().into()).collect();
        (options.len() >= 2).then_some(Self { above, options, is_numbered, cursor })
    }

    /// The tmux names of the keys that choose an option. Its number doesn't depend on where the cursor is, but on the
    /// tools' own screens it only moves the cursor.
    pub fn keys_for(&self, option: usize, kind: ActionKind) -> Vec<String> {
        if self.is_numbered && option < 9 && kind != ActionKind::Dialog {
            return vec![(option + 1).to_string()];
        }
        let arrow = if option < self.cursor { "Up" } else { "Down" };
        std::iter::repeat_n(arrow, option.abs_diff(self.cursor)).chain(["Enter"]).map(String::from).collect()
    }
}

/// Lines of a dialog as plain text, without their margin or the rules and blank lines between them.
pub fn plain(lines: &[String]) -> String {
    let lines = lines.iter().map(|line| line.trim()).filter(|line| !squeezed(line).is_empty());
    lines.collect::<Vec<_>>().join("\n")
}

/// Text without the blanks and borders that depend on how it was wrapped.
pub fn squeezed(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && !"│─╌▔".contains(*c)).collect()
}

impl Reading {
    /// A dialog that is known only by its text.
    pub fn of_text(lines: &[String], is_whole: bool) -> Self {
        Self { call: Call { kind: ActionKind::Dialog, summary: plain(lines), detail: None }, is_whole }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_options_are_read_with_their_wrapped_lines() {
        let screen = "❯ a prompt\n 1. not an option\n\n Proceed?\n   1. Yes\n ❯ 2. Yes, and always\n      allow it\n   3. No\n\n \
                      tab to amend · esc to cancel\n\n";
        let dialog = Dialog::on(screen).unwrap();
        assert_eq!(dialog.options, ["Yes", "Yes, and always\nallow it", "No"]);
        assert_eq!(dialog.keys_for(0, ActionKind::Command), ["1"]);
    }

    #[test]
    fn unnumbered_options_are_reached_by_arrows() {
        let dialog = Dialog::on("  Use this key?\n\n    Yes\n  ❯ No\n\n  enter to confirm · esc to cancel").unwrap();
        assert_eq!(dialog.options, ["Yes", "No"]);
        assert_eq!(dialog.keys_for(0, ActionKind::Dialog), ["Up", "Enter"]);
        assert_eq!(dialog.keys_for(1, ActionKind::Dialog), ["Enter"]);
    }

    #[test]
    fn a_prompt_is_no_dialog() {
        assert_eq!(Dialog::on("\n❯ a prompt\n  Thought\n────\n  A notice\n\n  enter to stay · esc to cancel"), None);
        assert_eq!(Dialog::on("● Done\n────\n❯ 1. a list\n  2. being typed\n────\n  ? for shortcuts"), None);
        assert_eq!(Dialog::on("\n› Ask Codex to do anything\n\n  GPT · ~/demo\n  ? for shortcuts"), None);
    }
}
