//! A landing's hooks see what they would in the user's own commit, and it doesn't check out the whole tree for them.

use serde_json::json;

use crate::support::{App, lines_with, read, write_script};

#[test]
fn a_hook_finds_the_lanes_ignored_files_beside_the_merged_ones() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("code", &lines_with(&[]));
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("code", lines_with(&[(2, "the lane's")]));
    write_script(work.path.join("build/lint"), "git diff --cached --name-only >~/staged; cat code later >~/seen");
    repo.write("later", "the base's\n");
    repo.commit("code", &lines_with(&[(38, "the base's")]));
    repo.hook("pre-commit", "build/lint && git diff --quiet");
    let files = work.files();

    app.land(&lane, json!({})).ok();
    let merged = lines_with(&[(2, "the lane's"), (38, "the base's")]);
    assert_eq!(read(app.home.join("seen")), format!("{merged}the base's\n"));
    assert_eq!(read(app.home.join("staged")), "code\n");
    assert_eq!(repo.read("code"), merged);
    assert_eq!(work.files(), files);
}

#[test]
fn a_hook_that_fixes_a_file_and_refuses_leaves_its_fix_in_the_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("code", "untidy\n");
    repo.commit("later", "the base's\n");
    repo.hook("pre-commit", "grep -q untidy code || exit 0; echo tidy >code; echo fixed a file; exit 1");

    app.land(&lane, json!({})).fails(500, "EPROGRAM");
    assert_eq!([work.read("code"), work.status()], ["tidy\n", "?? code"]);
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.read("code"), "tidy\n");
}

#[test]
fn a_landing_writes_no_file_that_it_does_not_change() {
    let app = App::start();
    let repo = app.repo("shop");
    write_script(app.bin.join("note-checkout"), "echo $1 >>~/checked-out; cat");
    repo.write(".gitattributes", "*.txt filter=noted\n");
    repo.commit("untouched.txt", "as it always was\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    repo.write(".git/config", repo.read(".git/config") + "[filter \"noted\"]\nsmudge = note-checkout %f\n");

    for hook in ["post-merge", "pre-commit"] {
        repo.hook(hook, "true");
        work.write("changed.txt", hook);
        app.land(&lane, json!({})).ok();
    }
    let checked_out = read(app.home.join("checked-out"));
    assert!(checked_out.lines().all(|file| file == "changed.txt"), "{checked_out}");
}
