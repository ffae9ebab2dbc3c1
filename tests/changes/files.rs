//! What a lane's changes hold, from each starting point.

use std::fs::{self, File};
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::{App, lines_with};

const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";

fn rows(changes: &Value) -> Value {
    let row = |file: &Value| json!([file["path"], file["status"], file["added"], file["removed"]]);
    changes["files"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn committed_staged_edited_and_untracked_work_is_listed_and_the_bases_own_is_not() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("old", "a\nb\nc\n");
    repo.git("config status.showUntrackedFiles no");
    let (lane, work) = app.branch_off(&repo, "fix");
    assert_eq!(rows(&app.changes(&lane, "")), json!([]));
    repo.commit("later", "the base's\n");
    work.commit("committed", "1\n");
    work.write("staged", "1\n2\n");
    work.git("add staged");
    work.write("README", "second\nthird\n");
    work.write("new/untracked", "x");
    work.write(".env", "KEY=1");
    work.write("build/out", "");
    work.remove("old");

    let expected = json!([
        ["README", "modified", 2, 1],
        ["committed", "added", 1, 0],
        ["new/untracked", "added", 1, 0],
        ["old", "deleted", 0, 3],
        ["staged", "added", 2, 0],
    ]);
    let changes = app.changes(&lane, "");
    assert_eq!((rows(&changes), &changes["conflicts"]), (expected, &json!([])));
}

#[test]
fn a_rename_keeps_both_names_whatever_they_are_spelled_with() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.write("tài liệu/ghi chú.md", lines_with(&[]));
    repo.commit("README", "notes");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.remove("tài liệu/ghi chú.md");
    work.write("tài liệu/sổ tay.md", lines_with(&[(3, "đã sửa")]));
    let odd = ["-n", ":(glob)*", "tab\tand\n\"line\""];
    odd.iter().for_each(|name| work.write(name, format!("{name:?}\n")));

    let changes = app.changes(&lane, "");
    let mut expected = odd.map(|name| json!([name, "added", 1, 0])).to_vec();
    expected.push(json!(["tài liệu/sổ tay.md", "renamed", 1, 1]));
    assert_eq!(rows(&changes), json!(expected));
    assert_eq!(changes["files"][3]["old_path"], "tài liệu/ghi chú.md");
    let patch = app.get(&lane.at("/diff")).ok()["patch"].take();
    assert!(["rename to tài liệu/sổ tay.md", "+đã sửa"].iter().all(|part| patch.as_str().unwrap().contains(part)));
}

#[test]
fn a_binary_is_marked_and_only_a_picture_is_served() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    work.write("logo.png", PICTURE);
    work.write("page.png", "<script>alert(1)</script>");
    let files = app.changes(&lane, "")["files"].take();
    assert_eq!([&files[0]["binary"], &files[1]["binary"]], [true, false]);
    let image = |id: &str| app.get(&lane.at(&format!("/images/{id}")));
    let picture = image(files[0]["new_id"].as_str().unwrap());
    assert_eq!((picture.header("content-type"), &picture.body[..]), ("image/png", PICTURE));
    image(files[1]["new_id"].as_str().unwrap()).fails(400, "EBADIMAGE");
    for id in ["HEAD:README", "--batch", &"0".repeat(40)] {
        image(id).fails(404, "ENOTFOUND");
    }
}

#[test]
fn files_that_become_directories_or_links_are_followed() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.write("folder/inner", "inner\n");
    repo.commit("file", "file\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.remove("file");
    work.write("file/now-inside", "new\n");
    fs::remove_dir_all(work.path.join("folder")).unwrap();
    symlink("file", work.path.join("folder")).unwrap();
    assert_eq!(app.changed(&lane, ""), ["file", "file/now-inside", "folder", "folder/inner"]);
}

#[test]
fn large_files_and_nested_repositories_are_named_but_not_read() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    File::create(work.path.join("dump")).unwrap().set_len(30_000_000).unwrap();
    work.git("init vendor");
    work.write("vendor/file", "x");
    work.write("source", "x");
    assert_eq!(app.changed(&lane, ""), ["source"]);
    assert_eq!(app.changes(&lane, "")["skipped"], json!(["vendor/", "dump"]));
}

#[test]
fn an_edit_of_the_same_size_in_the_second_of_a_commit_is_seen() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.adopt(&repo, "codex");
    for round in 0..5 {
        repo.commit("README", &format!("a{round}"));
        repo.write("README", format!("b{round}"));
        assert_eq!(app.changed(&lane, ""), ["README"]);
    }
}

#[test]
fn line_endings_that_git_would_refuse_to_add_are_still_shown() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".gitattributes", "* text=auto\n");
    repo.git("config core.safecrlf true");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("windows", "one\r\ntwo\n");
    assert_eq!(app.changed(&lane, ""), ["windows"]);
}

#[test]
fn a_repo_lanes_changes_are_what_it_has_not_committed() {
    let app = App::start();
    let repo = app.checkout(app.directory("shop"));
    repo.git("init");
    repo.write("first", "1\n");
    let lane = app.adopt(&repo, "claude");
    assert_eq!(app.changed(&lane, ""), ["first"]);
    repo.commit("second", "2\n");
    repo.write("web/third", "3\n");
    assert_eq!(app.changed(&lane, ""), ["web/third"]);
    assert_eq!(app.changed(&app.adopt(repo.path.join("web"), "claude"), ""), ["web/third"]);
}

#[test]
fn the_last_turn_leaves_out_edits_made_by_hand_before_and_after_it() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let agent = app.launch(&lane, json!({}));
    assert!(app.changed(&lane, "since=turn").is_empty());
    app.turn(&lane, &agent, || work.write("first", "1"));
    work.write("by-hand", "mine");
    app.begin_turn(&lane, &agent);
    work.write("second", "2");
    assert_eq!(app.changed(&lane, "since=turn"), ["second"]);
    app.end_turn(&lane, &agent);
    work.write("afterwards", "mine too");
    assert_eq!(app.changed(&lane, "since=turn"), ["second"]);
    assert_eq!(app.changed(&lane, ""), ["afterwards", "by-hand", "first", "second"]);
}

#[test]
fn a_review_covers_the_version_that_was_seen_and_no_later_edit() {
    let mut app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    work.write("seen", "1");
    assert_eq!(app.changed(&lane, "since=reviewed"), ["seen"]);
    let version = app.changes(&lane, "")["version"].take();
    work.write("unseen", "2");
    app.post(&lane.at("/reviewed"), json!({"version": version})).ok();
    work.git("gc --prune=now");
    app.restart();
    assert_eq!(app.changed(&lane, "since=reviewed"), ["unseen"]);
}

#[test]
fn bad_input_and_lanes_without_git_are_refused() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    for query in ["since=ever", "checkpoint=x"] {
        app.get(&lane.at(&format!("/changes?{query}"))).fails(400, "EBADREQUEST");
    }
    app.get(&lane.at("/changes?checkpoint=7")).fails(404, "ENOTFOUND");
    for version in ["", "HEAD", &work.git("rev-parse HEAD:README")] {
        app.post(&lane.at("/reviewed"), json!({"version": version})).fails(404, "ENOTFOUND");
    }
    work.write("new", "x");
    app.land(&lane, json!({"strategy": "rebase"})).fails(400, "EBADSTRATEGY");
    app.land(&lane, json!({"message": "a\0b"})).fails(400, "EBADMESSAGE");
    for route in ["changes", "diff", "checkpoints", "comments", "trust"] {
        app.get(&format!("/api/lanes/99/{route}")).fails(404, "ENOTFOUND");
    }
    let plain = app.lane("claude");
    app.get(&plain.at("/changes")).fails(400, "ENOTGIT");
    app.land(&plain, json!({})).fails(400, "ENOTGIT");
    fs::remove_dir_all(&lane.cwd).unwrap();
    app.get(&lane.at("/changes")).fails(400, "EBADCWD");
}
