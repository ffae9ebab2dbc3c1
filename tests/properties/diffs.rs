//! For any names and edits, the list of changes and each drawn diff agree with the files.

use std::collections::BTreeMap;

use crate::support::{App, Dice};

/// Each could be taken for a part of git's own output.
const LINES: [&str; 14] = [
    "",
    " ",
    "+",
    "-",
    "++ b/x",
    "-- a/x",
    "@@ -1 +1 @@",
    "diff --git a b",
    "\\ No newline at end of file",
    "đăng",
    "\ttab",
    "<b>&amp;",
    "plain",
    "\"quoted",
];
const NAMES: [&str; 10] = [" ", "\t", "\n", ":100644 0 0 0 M", "1\t2\t", "\"", "\\", "ế", " => ", "-"];

/// The text of some HTML.
fn text(html: &str) -> String {
    let bare: String = html.split('<').map(|piece| piece.split_once('>').map_or("", |(_, text)| text)).collect();
    bare.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&")
}

#[test]
fn each_drawn_line_is_that_line_of_its_file_and_the_counts_add_up() {
    let (app, dice) = (App::start(), Dice::new(6));
    let repo = app.repo("shop");
    let saved =
        |lines: &[&str]| lines.join("\n") + if lines.last() == Some(&"") || dice.chance(0.7) { "\n" } else { "" };
    let mut files = BTreeMap::new();
    for number in 0..40 {
        let old: Vec<_> = (0..dice.within(1, 40)).map(|_| dice.pick(&LINES)).collect();
        let mut new = old.clone();
        for _ in 0..dice.within(0, 4) {
            let at = dice.within(0, new.len() - 1);
            new.splice(at..=at, (0..dice.within(usize::from(new.len() == 1), 3)).map(|_| dice.pick(&LINES)));
        }
        new.insert(dice.within(0, new.len()), "new");
        let name = format!("{}{number}{}", dice.pick(&NAMES), dice.pick(&NAMES));
        repo.write(&name, saved(&old));
        files.insert(name, (old, new));
    }
    repo.commit("README", "second");
    let (lane, work) = app.branch_off(&repo, "edit");
    files.iter().for_each(|(name, (_, new))| work.write(name, saved(new)));

    let changes = app.changes(&lane, "");
    assert_eq!(app.changed(&lane, ""), files.keys().cloned().collect::<Vec<_>>());
    for (file, (old, new)) in changes["files"].as_array().unwrap().iter().zip(files.values()) {
        let (old_id, new_id) = (file["old_id"].as_str().unwrap(), file["new_id"].as_str().unwrap());
        let html = app
            .get(&format!(
                "/parts/{}?path=x&old={old_id}&new={new_id}&split=false&from=0&comments=0&language=en",
                lane.id
            ))
            .text();
        for row in html.split("<div>").skip(1).map(|row| row.split("</div>").next().unwrap()) {
            let number = |side: &str| row.split_once(side)?.1.split('"').nth(1)?.parse::<usize>().ok();
            let sides = [(number("data-old"), old), (number("data-new"), new)];
            let lines: Vec<_> = sides.iter().filter_map(|(number, lines)| Some(lines[(*number)? - 1])).collect();
            let is_same = |line: &&str| line.trim() == text(row).trim();
            assert!(!lines.is_empty() && lines.iter().all(is_same), "{lines:?} in {row}");
        }
        let (added, removed) = (html.matches("<ins").count(), html.matches("<del").count());
        assert!(file["added"] == added && file["removed"] == removed, "{file}: {html}");
        assert_eq!(old.len() + added, new.len() + removed);
    }
}
