//! A landing's commit passes the user's hooks and is signed as theirs are.

use serde_json::json;

use crate::support::{App, read, write_script};

#[test]
fn a_hook_sees_the_result_and_can_refuse_or_reword_it() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("new", "lane\n");
    let base = repo.commit("later", "base\n");
    repo.hook("pre-commit", "cat new later >~/seen; echo tests failed; exit 1");
    assert!(app.land(&lane, json!({})).fails(500, "EPROGRAM").contains("tests failed"));
    assert_eq!(read(app.home.join("seen")), "lane\nbase\n");
    assert_eq!([repo.git("rev-parse main"), work.git("status --short")], [&base, "?? new"]);
    assert_eq!(repo.worktree_count(), 1);

    repo.hook("pre-commit", "");
    repo.hook("commit-msg", "printf '\\nChange-Id: 1\\n' >>$1");
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.git("log -1 --format=%B"), "fix\n\nChange-Id: 1");
}

#[test]
fn what_a_hook_reformats_lands_and_leaves_the_lane_with_no_changes() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.hook("pre-commit", "for file in *.txt; do echo formatted >$file; git add $file; done");
    for strategy in ["squash", "merge"] {
        let ((lane, work), file) = (app.branch_off(&repo, strategy), format!("{strategy}.txt"));
        work.write(&file, "untidy");
        app.land(&lane, json!({"strategy": strategy})).ok();
        assert_eq!([repo.read(&file), work.git("status --short")], ["formatted\n", ""]);
        assert!(app.changed(&lane, "").is_empty());
    }
}

#[test]
fn every_commit_that_reaches_the_base_is_signed() {
    let app = App::start();
    let repo = app.repo("shop");
    let signature = "printf -- '-----BEGIN PGP SIGNATURE-----\\nstub\\n-----END PGP SIGNATURE-----\\n'";
    let script = format!("cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; {signature}");
    write_script(app.bin.join("gpg"), &script);
    repo.git("config commit.gpgSign true");
    for strategy in ["squash", "merge"] {
        let (lane, work) = app.branch_off(&repo, strategy);
        work.write(strategy, "x");
        app.land(&lane, json!({"strategy": strategy})).ok();
    }
    for commit in ["main", "main^", "main^2"] {
        assert!(repo.git(&format!("cat-file commit {commit}")).contains("gpgsig"), "{commit}");
    }
}

#[test]
fn hooks_that_the_lane_has_changed_run_only_once_the_user_confirms() {
    let app = App::start();
    let repo = app.repo("shop");
    write_script(repo.path.join("tools/hooks/pre-commit"), "echo base >>~/ran");
    repo.commit("README", "hooks");
    repo.git("config core.hooksPath ./tools/hooks");
    let (lane, work) = app.branch_off(&repo, "fix");
    write_script(work.path.join("tools/hooks/pre-commit"), "echo lane >>~/ran");
    work.write("lefthook.yml", "");
    repo.git("commit --no-verify --allow-empty --message later");
    app.post(&lane.at("/update"), json!({})).ok();
    for strategy in ["squash", "merge"] {
        let refusal = app.land(&lane, json!({"strategy": strategy})).fails(409, "EHOOKS");
        assert!(refusal.contains("lefthook.yml, tools/hooks/pre-commit"), "{refusal}");
    }
    assert!(!app.home.join("ran").exists());
    app.cli(&["land", "fix", "--confirm-hooks"]).ok();
    assert_eq!(read(app.home.join("ran")), "lane\n");
}

#[test]
fn ignored_hooks_are_taken_from_the_repository_and_never_from_the_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("config core.hooksPath build/hooks");
    let (lane, work) = app.branch_off(&repo, "fix");
    write_script(repo.path.join("build/hooks/pre-commit"), "echo repository >>~/ran");
    write_script(work.path.join("build/hooks/pre-commit"), "echo lane >>~/ran");
    work.write("new", "x");
    app.land(&lane, json!({})).ok();
    assert_eq!(read(app.home.join("ran")), "repository\n");
}

#[test]
fn a_filters_script_that_the_lane_has_changed_runs_only_in_a_confirmed_landing() {
    let app = App::start();
    let repo = app.repo("shop");
    write_script(repo.path.join("tools/tidy.sh"), "cat");
    repo.write("old.txt", "one\n");
    repo.git("add tools old.txt");
    repo.commit(".gitattributes", "*.txt filter=tidy\n");
    repo.git("config filter.tidy.clean ./tools/tidy.sh");
    let (lane, work) = app.branch_off(&repo, "fix");
    repo.commit("later", "base\n");
    write_script(work.path.join("tools/tidy.sh"), "echo >~/ran; cat");
    work.write("new.txt", "new\n");
    for route in ["/land", "/pull-request", "/update", "/handoff"] {
        assert!(app.post(&lane.at(route), json!({})).fails(409, "EHOOKS").contains("tools/tidy.sh"));
    }
    work.write("old.txt", "two\n");
    app.delete(&lane.at("")).json(409);
    assert!(!app.home.join("ran").exists());
    app.land(&lane, json!({"confirmHooks": true})).ok();
    assert_eq!(repo.read("new.txt"), "new\n");
}

#[test]
fn a_merge_driver_that_the_lane_has_changed_needs_confirming_too() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("config merge.own.driver ./merge.sh");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("merge.sh", "exit 0");
    assert!(app.land(&lane, json!({})).fails(409, "EHOOKS").contains("merge.sh"));
}
