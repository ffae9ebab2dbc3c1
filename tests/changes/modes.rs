//! What has changed in a file apart from its text: its mode, its kind and its line ends.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::support::{App, table};

#[test]
fn a_change_of_mode_kind_or_line_ends_is_named_everywhere() {
    let app = App::start();
    let repo = app.repo("shop");
    symlink("README", repo.path.join("was-link")).unwrap();
    repo.write("script", "one\n");
    repo.write("now-link", "README");
    repo.write("plain", "one\ntwo\n");
    repo.write("to-crlf", "one\ntwo\n");
    repo.write("to-mixed", "one\r\ntwo\r\n");
    repo.commit("windows", "one\r\ntwo\r\n");

    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("script", "two\n");
    fs::set_permissions(work.path.join("script"), Permissions::from_mode(0o755)).unwrap();
    work.remove("now-link");
    symlink("README", work.path.join("now-link")).unwrap();
    work.remove("was-link");
    work.write("was-link", "text\n");
    work.write("plain", "one\nthree\n");
    work.write("to-crlf", "one\r\nthree\r\n");
    work.write("to-mixed", "one\r\ntwo\n");
    work.write("windows", "one\r\nthree\r\n");

    let expected = json!([
        ["now-link", "100644", "120000", null],
        ["plain", "100644", "100644", null],
        ["script", "100644", "100755", null],
        ["to-crlf", "100644", "100644", {"old": "LF", "new": "CRLF"}],
        ["to-mixed", "100644", "100644", {"old": "CRLF", "new": "mixed"}],
        ["was-link", "120000", "100644", null],
        ["windows", "100644", "100644", null],
    ]);
    assert_eq!(table(&app.changes(&lane, "")["files"], &["path", "old_mode", "new_mode", "line_ends"]), expected);

    let listing = app.cli(&["diff", "fix", "--stat"]).ok();
    let page = app.drawn("changes", &lane);
    for (path, words) in [
        ("now-link", "Replaced by a symbolic link"),
        ("script", "Made executable"),
        ("to-crlf", "Line ends: LF → CRLF"),
        ("to-mixed", "Line ends: CRLF → mixed"),
        ("was-link", "Was a symbolic link"),
    ] {
        assert!(listing.lines().any(|line| line.contains(path) && line.contains(words)), "{listing}");
        assert!(page.contains(words), "{words}: {page}");
    }
    assert_eq!(page.matches("file-remark").count(), 5);
}

#[test]
fn lines_that_differ_only_in_their_ends_look_different() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.write("converted", "one\ntwo\n");
    repo.commit("windows", "one\r\ntwo\r\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("converted", "one\ntwo\r\n");
    work.write("windows", "one\r\nthree");

    let parts = app.drawn_diffs(&lane);
    assert!(parts[0].contains(r#"<del data-end="LF">"#) && parts[0].contains(r#"<ins data-end="CRLF">"#), "{parts:?}");
    assert!(!parts[1].contains("data-end") && !parts.concat().contains('\r'), "{parts:?}");
}
