//! A landing moves the base with its index and files, and harms nothing that is there.

use std::thread;

use serde_json::json;

use crate::support::{App, Ran, lines_with, read, wait_until, write};

#[test]
fn a_squash_is_one_commit_of_all_the_lanes_work_in_the_users_name() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "Sửa lỗi");
    work.commit("committed", "1");
    work.write("tài liệu/pending", "2");
    work.remove("README");
    work.write(".env", "KEY=1");
    std::fs::File::create(work.path.join("large")).unwrap().set_len(10_000_001).unwrap();
    let (base, files) = (repo.commit("later", "3"), work.files());

    let commit = app.land(&lane, json!({"largeFiles": "include"})).ok()["commit"].take();
    assert_eq!(commit, repo.git("rev-parse main"));
    assert_eq!(repo.git("log -1 --format=%P|%s|%an|%cn"), format!("{base}|Sửa lỗi|Test|Test"));
    let landed: Vec<_> = repo.files().into_keys().collect();
    assert_eq!(landed, [".gitignore", "committed", "large", "later", "tài liệu/pending"]);
    assert_eq!([repo.git("status --short"), work.git("status --short")], ["", ""]);
    assert!(work.files() == files && repo.worktree_count() == 1 && app.show(&lane)["landing"].is_null());
    assert_eq!(app.get(&lane.at("/removal")).ok()["unmerged_commits"], 0);
    app.delete(&lane.at("")).ok();
}

#[test]
fn a_merge_keeps_the_lanes_commits_even_where_a_fast_forward_would_do() {
    let app = App::start();
    let repo = app.repo("shop");
    let (base, (lane, work)) = (repo.git("rev-parse main"), app.branch_off(&repo, "fix"));
    let own = work.commit("committed", "1");
    work.write("pending", "2");
    app.land(&lane, json!({"strategy": "merge", "message": "Fix\r\n\r\n#12 is why"})).ok();
    assert_eq!(repo.git("log -1 --format=%P"), format!("{base} {}", work.git("rev-parse fix")));
    assert_eq!([repo.git("rev-parse main^2^"), repo.git("log -1 --format=%B")], [&own, "Fix\n\n#12 is why"]);
    assert_eq!(repo.read("pending"), "2");
}

#[test]
fn local_edits_survive_byte_for_byte_wherever_the_base_is_checked_out_and_an_overlap_is_named() {
    let app = App::start();
    for is_in_third_worktree in [false, true] {
        let repo = app.repo(&format!("shop-{is_in_third_worktree}"));
        repo.commit("a.txt", &lines_with(&[]));
        repo.git("config merge.autoStash true");
        let [(unrelated, ours), (overlapping, theirs)] = ["b", "a"].map(|title| app.branch_off(&repo, title));
        if is_in_third_worktree {
            repo.git("switch -c other");
            repo.git("worktree add ../third main");
        }
        let base = app.checkout(if is_in_third_worktree { app.home.join("third") } else { repo.path.clone() });
        base.write("README", "staged\n");
        base.git("add README");
        base.write("README", "edited\r\n");
        base.write("a.txt", lines_with(&[(2, "mine")]));
        base.write("ghi chú", [0, 255]);
        base.write(".env", "MINE=1");
        base.write("build/kept", "mine");
        let (before, status) = (base.files(), base.git("status --short"));

        ours.write("b.txt", "new");
        app.land(&unrelated, json!({})).ok();
        let mut after = base.files();
        assert_eq!(after.remove("b.txt").unwrap().1, b"new");
        assert_eq!((after, base.git("status --short"), base.git("show :README")), (before, status, "staged".into()));
        assert_eq!(repo.has("b.txt"), !is_in_third_worktree);

        theirs.write("a.txt", lines_with(&[(38, "theirs")]));
        ["ghi chú/inside", ".env", "build/kept", "build/free"].iter().for_each(|file| theirs.write(file, "theirs"));
        theirs.git("add --force .env build");
        let (before, tips) = (base.files(), repo.git("for-each-ref refs/heads refs/stash"));
        let refusal = app.land(&overlapping, json!({})).fails(409, "EDIRTY");
        for name in [base.path.to_str().unwrap(), "a.txt", "ghi chú", ".env", "build/"] {
            assert!(refusal.contains(name) && !refusal.contains("README"), "{refusal}");
        }
        assert_eq!((base.files(), repo.git("for-each-ref refs/heads refs/stash")), (before, tips));
    }
}

#[test]
fn a_base_that_nothing_has_checked_out_moves_alone() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("clone --bare . ../bare.git");
    let bare = app.checkout(app.home.join("bare.git"));
    let lanes = [&repo, &bare].map(|source| (source, app.branch_off(source, "fix")));
    repo.git("switch -c other");
    repo.write("README", "mine");
    for (source, (lane, work)) in lanes {
        work.write("README", "landed");
        app.land(&lane, json!({})).ok();
        assert_eq!(source.git("show main:README"), "landed");
    }
    assert_eq!([repo.read("README"), repo.git("status --short")], ["mine", " M README"]);
}

#[test]
fn a_base_that_is_being_rebased_or_merged_into_or_is_no_branch_is_refused() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("new", "x");
    repo.git("switch -c side");
    repo.commit("README", "side\n");
    repo.git("switch main");
    let tip = repo.commit("README", "main\n");
    for operation in ["rebase", "merge", "cherry-pick"] {
        assert_eq!(Ran::of(app.command("git").current_dir(&repo).args([operation, "side"])).code, Some(1));
        assert!(app.land(&lane, json!({})).fails(409, "EDIRTY").contains(repo.path.to_str().unwrap()));
        repo.git(&format!("{operation} --abort"));
    }
    assert_eq!([repo.git("rev-parse main"), work.git("status --short")], [&tip, "?? new"]);

    repo.git("tag v1");
    let tagged = app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path, "base": "v1"})).created();
    app.land(&tagged, json!({})).fails(400, "EBADBASE");
}

#[test]
fn a_commit_or_an_edit_made_in_the_base_during_a_landing_wins() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("README", "the lane's");
    let meanwhile = |script: &str| repo.hook("pre-commit", &format!("rm $0; cd ~/shop; env -i HOME=$HOME {script}"));
    meanwhile(&format!("{}/git commit --allow-empty -m mine", app.bin.display()));
    app.land(&lane, json!({})).fails(409, "ESTALE");
    meanwhile("/bin/sh -c 'echo mine >README'");
    assert!(app.land(&lane, json!({})).fails(409, "EDIRTY").contains("README"));
    assert_eq!([repo.git("log -1 --format=%s"), repo.read("README")], ["mine", "mine\n"]);
    assert_eq!(work.git("status --short"), " M README");
}

#[test]
fn a_lock_that_an_editor_holds_for_a_moment_fails_nothing() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("new", "x");
    let locks = [&repo, &work].map(|top| top.git_path("index.lock"));
    locks.iter().for_each(|lock| write(lock, ""));
    thread::scope(|scope| {
        let landing = scope.spawn(|| app.land(&lane, json!({})).ok());
        wait_until("the wait", || app.show(&lane)["operation"]["step"] == "waiting_for_git");
        std::fs::remove_file(&locks[0]).unwrap();
        wait_until("the base to move", || repo.git("rev-list --count main") == "2");
        std::fs::remove_file(&locks[1]).unwrap();
        landing.join().unwrap();
    });
    assert_eq!([repo.read("new"), work.git("status --short")], ["x", ""]);
}

#[test]
fn lanes_that_land_at_once_wait_their_turn_and_each_meets_the_one_before() {
    let app = App::start();
    let repo = app.repo("shop");
    let lanes = ["a", "b", "c", "d"].map(|title| {
        let (lane, work) = app.branch_off(&repo, title);
        work.write(if title == "c" { "a" } else { title }, title);
        lane
    });
    repo.hook("pre-commit", "until [ -e ~/go ]; do sleep 0.02; done");
    let statuses = thread::scope(|scope| {
        let calls = lanes.each_ref().map(|lane| {
            let call = scope.spawn(|| app.land(lane, json!({})).status);
            let state = if lane["title"] == "a" { "landing" } else { "queued" };
            wait_until(state, || app.show(lane)["landing"] == state);
            call
        });
        app.directory("go");
        calls.map(|call| call.join().unwrap())
    });
    assert_eq!(statuses, [200, 200, 409, 200]);
    assert_eq!([repo.git("log --format=%s"), repo.git("status --short")], ["d\nb\na\nREADME", ""]);
}

#[test]
fn a_lane_that_goes_on_shows_and_lands_only_its_new_work() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("code", &lines_with(&[]));
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("first", "the lane's");
    app.land(&lane, json!({})).ok();
    repo.commit("first", "the base has moved on");
    for (round, strategy) in ["squash", "merge", "squash", "squash"].into_iter().enumerate() {
        assert!(app.changed(&lane, "").is_empty());
        app.land(&lane, json!({})).fails(409, "ENOCHANGES");
        if round == 3 {
            app.post(&lane.at("/update"), json!({})).ok();
        }
        work.git("gc --prune=now");
        work.write("code", lines_with(&[(2, &format!("round {round}"))]));
        assert_eq!(app.changed(&lane, ""), ["code"]);
        app.land(&lane, json!({"strategy": strategy})).ok();
        assert_eq!([repo.read("code"), repo.read("first")], [&work.read("code"), "the base has moved on"]);
    }
    assert!(!repo.git("log --format=%an main fix").contains("AgentHub"));
}

#[test]
fn a_repo_lane_commits_where_it_is_and_a_refusal_leaves_its_index_alone() {
    let app = App::start();
    let repo = app.checkout(app.directory("shop"));
    repo.git("init");
    let lane = app.adopt(&repo, "claude");
    app.land(&lane, json!({})).fails(409, "ENOCHANGES");
    repo.write("staged", "1");
    repo.git("add staged");
    repo.write("untracked", "2");
    repo.hook("pre-commit", "echo lint failed; exit 1");
    assert!(app.land(&lane, json!({})).fails(500, "EPROGRAM").contains("lint failed"));
    assert_eq!(repo.git("status --short"), "A  staged\n?? untracked");

    repo.hook("pre-commit", "git diff --cached --name-only >~/checked");
    assert_eq!(app.land(&lane, json!({"message": "Begin"})).ok()["commit"], repo.git("rev-parse main"));
    assert_eq!([repo.git("log --format=%s"), repo.git("status --short")], ["Begin", ""]);
    assert_eq!(read(app.home.join("checked")), "staged\nuntracked\n");
    app.land(&lane, json!({})).fails(409, "ENOCHANGES");
}

#[test]
fn only_the_version_that_was_read_lands() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "Add up (2: Codex high)");
    work.write("read", "x");
    let seen = json!({"version": app.changes(&lane, "")["version"]});
    work.write("unread", "x");
    app.land(&lane, seen.clone()).fails(409, "ESTALE");
    work.remove("unread");
    app.land(&lane, seen).ok();
    assert_eq!(repo.git("show --name-only --format=%s"), "Add up\n\nread");
}

#[test]
fn an_edit_of_the_same_size_in_the_second_of_staging_still_shows_after_a_landing() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("new", "x");
    repo.git("config core.trustCtime false");
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    let backdate = |path| std::fs::File::open(path).unwrap().set_modified(long_ago).unwrap();
    repo.write("README", "staged\n");
    backdate(repo.path.join("README"));
    repo.git("add README");
    repo.write("README", "edited\n");
    backdate(repo.path.join("README"));
    backdate(repo.git_path("index"));

    app.land(&lane, json!({})).ok();
    assert_eq!(repo.git("status --short"), "MM README");
}
