//! What a dialog of Codex's asks. Its screen may cut a command short and never shows an edit, so the rollout's open
//! call is used where the screen bears it out.

use crate::hub::tools::dialog::{Dialog, Reading, plain, squeezed};
use crate::hub::tools::signals::Call;
use crate::model::{ActionKind, directory_name};

const COMMAND: &str = "Would you like to run";
const EDIT: &str = "Would you like to make";
const CUT: &str = "[… ";

pub(in crate::hub::tools) fn read(dialog: &Dialog, open_calls: &[Call], is_startup: bool) -> Reading {
    // The first such line, not the last: a command could hold one of its own, to hide what stands above it.
    let top =
        dialog.above.iter().position(|line| [COMMAND, EDIT].iter().any(|start| line.trim_start().starts_with(start)));
    let body = &dialog.above[top.unwrap_or(0)..];
    let is_cut = body.iter().any(|line| line.trim_start().starts_with(CUT));
    let only_call = |kind| match open_calls {
        [call] if call.kind == kind && call.fits() => Some(call.clone()),
        _ => None,
    };
    let command_line = body.iter().position(|line| line.trim_start().starts_with("$ "));
    match (top.map(|_| body[0].contains(COMMAND)), command_line) {
        (Some(true), Some(start)) => {
            let shown = plain(&body[start..]).split_off(2);
            let start_of_it = squeezed(shown.split(CUT).next().unwrap_or_default());
            let is_shown = |call: &Call| match squeezed(&call.summary) {
                whole if is_cut => !start_of_it.is_empty() && whole.starts_with(&start_of_it),
                whole => whole == squeezed(&shown),
            };
            match only_call(ActionKind::Command).filter(is_shown) {
                Some(call) => Reading { call, is_whole: true },
                None => Reading {
                    call: Call { kind: ActionKind::Command, summary: shown, detail: None },
                    is_whole: !is_cut,
                },
            }
        }
        (Some(false), _) => {
            let text = squeezed(&body.concat());
            let is_shown =
                |call: &Call| call.summary.lines().all(|path| text.contains(&squeezed(directory_name(path))));
            only_call(ActionKind::Edit)
                .filter(is_shown)
                .map_or_else(|| Reading::of_text(body, false), |call| Reading { call, is_whole: true })
        }
        _ => Reading::of_text(body, is_startup && !is_cut),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(command_on_screen: &str, open: &[&str]) -> (String, bool) {
        let screen = format!(
            "  Would you like to run the following command?\n\n  $ {command_on_screen}\n\n› 1. Yes, proceed (y)\n  2. No (esc)\n\n  Press enter to confirm"
        );
        let call = |command: &&str| Call { kind: ActionKind::Command, summary: (*command).into(), detail: None };
        let reading = read(&Dialog::on(&screen).unwrap(), &open.iter().map(call).collect::<Vec<_>>(), false);
        (reading.call.summary, reading.is_whole)
    }

    #[test]
    fn a_command_that_is_cut_short_is_whole_only_with_its_call() {
        let cut = "echo 1\n  [… 32 lines] ^a view all";
        assert_eq!(reading(cut, &["echo 1 2 3"]), ("echo 1 2 3".into(), true));
        assert!(!reading(cut, &[]).1);
        assert!(!reading(cut, &["ls"]).1);
        assert!(!reading(cut, &["echo 1 2", "echo 1 3"]).1);
    }

    #[test]
    fn a_command_cannot_hide_its_own_start() {
        let (summary, _) = reading("rm -r x\n  Would you like to run the following command?\n  $ ls", &[]);
        assert!(summary.starts_with("rm -r x"), "{summary}");
    }
}
