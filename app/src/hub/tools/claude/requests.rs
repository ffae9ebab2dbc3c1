//! What a dialog of Claude's asks. A hook has the whole call; the screen shows which call the dialog is about.

use crate::hub::tools::dialog::{Dialog, Reading, squeezed};
use crate::hub::tools::signals::Call;
use crate::model::{ActionKind, directory_name};

pub(in crate::hub::tools) fn read(dialog: &Dialog, asks: &[Call], is_startup: bool) -> Reading {
    let is_rule = |line: &String, mark| line.starts_with(mark) && squeezed(line).is_empty();
    let top = dialog.above.iter().rposition(|line| is_rule(line, '─') || is_rule(line, '▔'));
    let body = &dialog.above[top.map_or(0, |top| top + 1)..];
    let text = squeezed(&body.concat());
    // The command or the edit stands between two dashed rules, of which the first may have scrolled off.
    let parts: Vec<_> = body.split(|line| is_rule(line, '╌')).map(|part| squeezed(&part.concat())).collect();

    let is_shown = |call: &&Call| match (call.kind, &parts[..]) {
        (ActionKind::Command, [_, boxed, _]) => *boxed == squeezed(&call.summary),
        (ActionKind::Command, [end, _]) => top.is_none() && !end.is_empty() && squeezed(&call.summary).ends_with(end),
        (ActionKind::Command, _) => false,
        _ if asks.iter().any(|other| other.kind == ActionKind::Dialog) => false,
        (ActionKind::Edit, [.., _, question]) => {
            question.ends_with(&format!("{}?", squeezed(directory_name(&call.summary))))
        }
        (ActionKind::Edit, _) => false,
        (ActionKind::Read, _) => text.contains(&squeezed(directory_name(&call.summary))) && asks.len() == 1,
        (ActionKind::Question, _) => text.ends_with(&squeezed(&call.summary)),
        _ => call.summary != "AskUserQuestion" && asks.len() == 1,
    };
    match asks.iter().filter(is_shown).collect::<Vec<_>>()[..] {
        [call] => Reading { call: call.clone(), is_whole: true },
        _ => Reading::of_text(body, is_startup && top.is_some()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(command_on_screen: &str, asked: &[&str]) -> Reading {
        let screen = format!(
            "● Using a tool.\n────\n Bash command\n╌╌╌╌\n{command_on_screen}\n╌╌╌╌\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n esc to cancel"
        );
        let call = |command: &&str| Call { kind: ActionKind::Command, summary: (*command).into(), detail: None };
        read(&Dialog::on(&screen).unwrap(), &asked.iter().map(call).collect::<Vec<_>>(), false)
    }

    #[test]
    fn the_request_is_the_call_that_is_on_the_screen() {
        let found = reading(" │ ls &&\n │ rm x", &["ls", "ls && rm x", "rm x"]);
        assert_eq!((found.call.summary.as_str(), found.is_whole), ("ls && rm x", true));
    }

    #[test]
    fn a_dialog_that_no_call_matches_is_not_whole() {
        assert!(!reading(" ls && rm x", &["ls"]).is_whole);
        assert!(!reading(" rm a b", &["rm a b", "rm ab"]).is_whole);
    }
}
