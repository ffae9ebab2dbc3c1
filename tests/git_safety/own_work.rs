//! A lane's work is what it did since its own starting point, less what it has landed, whatever becomes of its base.

use serde_json::json;

use crate::support::{App, Lane, Repo, lines_with};

/// Gives the repository an `origin` to which a colleague has pushed `colleague.txt`, and fetches that commit.
fn fall_behind(app: &App, repo: &Repo) {
    let origin = repo.add_origin();
    repo.git(&format!("clone {} ../colleague", origin.path.display()));
    let colleague = app.checkout(app.home.join("colleague"));
    colleague.commit("colleague.txt", "theirs\n");
    colleague.git("push");
    repo.git("fetch");
}

fn lane_on<'a>(app: &'a App, repo: &Repo, base: &str) -> (Lane, Repo<'a>) {
    let request = json!({"sourceRepo": repo.path, "title": "upper", "base": base});
    let lane = app.post("/api/lanes/worktree", request).created();
    let work = app.checkout(&lane.cwd);
    (lane, work)
}

/// Lands two files, has the base rewritten, and then lands the deletion of one of them.
fn lands_only_new_work_after(rewrite: impl Fn(&Repo)) {
    for strategy in ["squash", "merge"] {
        let app = App::start();
        let repo = app.repo("shop");
        fall_behind(&app, &repo);
        let (lane, work) = app.branch_off(&repo, "fix");
        work.write("one.txt", "one\n");
        work.write("two.txt", "two\n");
        app.land(&lane, json!({"strategy": strategy})).ok();

        rewrite(&repo);
        assert_eq!(app.changed(&lane, ""), [""; 0], "{strategy}");

        work.remove("one.txt");
        assert_eq!(app.changed(&lane, ""), ["one.txt"], "{strategy}");
        let base = repo.git("rev-parse main");
        app.land(&lane, json!({"strategy": strategy})).ok();
        assert_eq!(repo.git(&format!("diff --name-status {base} main")), "D\tone.txt", "{strategy}");
    }
}

#[test]
fn a_landing_that_was_rebased_stays_landed() {
    lands_only_new_work_after(|repo| {
        repo.git("pull --rebase");
    });
}

#[test]
fn a_landing_that_was_reworded_stays_landed() {
    lands_only_new_work_after(|repo| {
        repo.git("commit --amend --message reworded");
    });
}

#[test]
fn a_landing_that_was_amended_stays_landed() {
    lands_only_new_work_after(|repo| {
        repo.write("two.txt", "two, improved\n");
        repo.git("commit --amend --all --no-edit");
    });
}

#[test]
fn a_rebased_landing_stays_landed_once_git_has_forgotten_the_old_commit() {
    lands_only_new_work_after(|repo| {
        repo.git("pull --rebase");
        repo.git("reflog expire --expire=now --all");
        repo.git("gc --prune=now");
    });
}

#[test]
fn a_landing_that_the_user_has_undone_is_the_lanes_work_again() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    for file in ["first", "second"] {
        work.write(file, file);
        app.land(&lane, json!({})).ok();
    }

    repo.git("reset --hard main^");
    assert_eq!(app.changed(&lane, ""), ["second"]);
    repo.git("reset --hard main^");
    assert_eq!(app.changed(&lane, ""), ["first", "second"]);

    app.land(&lane, json!({})).ok();
    assert_eq!(repo.paths_in("main"), [".gitignore", "README", "first", "second"]);
}

#[test]
fn a_commit_that_the_base_has_dropped_is_not_the_lanes_work() {
    let app = App::start();
    let repo = app.repo("shop");
    for strategy in ["squash", "merge"] {
        repo.commit("mistake", "a secret\n");
        let (lane, work) = app.branch_off(&repo, strategy);
        work.commit(strategy, "the lane's\n");
        repo.git("reset --hard main^");

        assert_eq!(app.changed(&lane, ""), [strategy]);
        app.land(&lane, json!({"strategy": strategy})).ok();
        assert!(repo.has(strategy) && !repo.has("mistake"));
        assert_eq!(repo.git("log --full-history --format=%s main -- mistake"), "", "{strategy}");
    }
}

#[test]
fn a_commit_that_the_base_has_amended_is_not_the_lanes_work() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("theirs", "a draft\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "the lane's\n");
    repo.write("theirs", "final\n");
    repo.git("commit --amend --all --no-edit");

    assert_eq!(app.changed(&lane, ""), ["own"]);
    app.land(&lane, json!({})).ok();
    assert_eq!([repo.read("theirs"), repo.read("own")], ["final\n", "the lane's\n"]);
}

#[test]
fn what_the_agent_merges_or_rebases_in_from_the_base_is_not_its_work() {
    let app = App::start();
    let repo = app.repo("shop");
    for operation in ["merge", "rebase"] {
        let (lane, work) = app.branch_off(&repo, operation);
        work.commit(operation, "the lane's\n");
        repo.commit("theirs", &format!("before the {operation}\n"));
        work.git(&format!("{operation} main"));
        repo.commit("theirs", &format!("after the {operation}\n"));

        assert_eq!(app.changed(&lane, ""), [operation]);
        app.land(&lane, json!({})).ok();
        assert_eq!(repo.git("diff --name-only main^ main"), operation);
    }
}

#[test]
fn a_colleagues_commits_are_never_landed_as_the_lanes() {
    for operation in ["rebase", "merge"] {
        let app = App::start();
        let repo = app.repo("shop");
        fall_behind(&app, &repo);
        let (lane, work) = app.branch_off(&repo, "fix");
        work.commit("own", "the lane's\n");
        work.git(&format!("{operation} origin/main"));
        let base = repo.git("rev-parse main");

        assert_eq!(app.changed(&lane, ""), ["own"]);
        assert_eq!(app.plan(&lane)["problem"]["code"], "EBEHIND");
        assert!(app.land(&lane, json!({})).fails(409, "EBEHIND").contains("main"));
        assert_eq!(repo.git("rev-parse main"), base);

        repo.git("merge --ff-only origin/main");
        app.land(&lane, json!({})).ok();
        assert_eq!(repo.git("diff --name-only origin/main main"), "own");
    }
}

#[test]
fn a_lane_that_shares_no_history_with_its_base_is_refused() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.git("switch --orphan unrelated");
    work.commit("own", "the lane's\n");
    let base = repo.git("rev-parse main");

    app.land(&lane, json!({})).fails(409, "EUNKNOWNWORK");
    assert_eq!([repo.git("rev-parse main"), repo.status()], [base, String::new()]);
}

#[test]
fn a_stacked_lane_follows_to_the_base_of_the_lane_below() {
    for strategy in ["squash", "merge"] {
        let app = App::start();
        let repo = app.repo("shop");
        let (lower, lower_work) = app.branch_off(&repo, "lower");
        lower_work.commit("shared", "the lower's\n");
        let (upper, upper_work) = lane_on(&app, &repo, "lower");
        upper_work.write("shared", "the upper's\n");

        lower_work.write("later", "the lower's\n");
        app.land(&lower, json!({"strategy": strategy})).ok();
        app.delete(&lower.at("?deleteBranch=true")).ok();

        app.land(&upper, json!({})).ok();
        assert_eq!(app.show(&upper)["base_branch"], "main");
        assert_eq!(repo.git("diff --name-status main^ main"), "M\tshared");
        assert_eq!(repo.read("shared"), "the upper's\n");
    }
}

#[test]
fn a_lane_follows_a_base_that_is_renamed() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "the lane's\n");
    repo.git("branch --move main trunk");
    repo.commit("later", "the base's\n");

    app.land(&lane, json!({})).ok();
    assert_eq!(app.show(&lane)["base_branch"], "trunk");
    assert_eq!(repo.git("diff --name-only trunk^ trunk"), "own");
    assert_eq!(repo.branches(), ["fix", "trunk"]);
}

#[test]
fn a_lane_whose_base_is_gone_keeps_its_work_and_lands_on_another() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("switch --create release");
    repo.commit("release-only", "not the lane's\n");
    repo.git("switch main");
    let (lane, work) = lane_on(&app, &repo, "release");
    work.commit("own", "the lane's\n");
    repo.git("branch --delete --force release");

    assert!(app.land(&lane, json!({})).fails(400, "EBADBASE").contains("release"));
    assert_eq!(app.changed(&lane, ""), ["own"]);

    app.patch(&lane.at(""), json!({"base": "missing"})).fails(400, "EBADBASE");
    assert_eq!(app.patch(&lane.at(""), json!({"base": "main"})).ok()["lane"]["base_branch"], "main");
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.paths_in("main"), [".gitignore", "README", "own"]);
}

#[test]
fn a_lane_whose_own_branch_is_renamed_still_lands() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.commit("committed", "1\n");
    work.git("branch --move better-name");
    work.write("pending", "2\n");

    app.land(&lane, json!({"strategy": "merge"})).ok();
    assert_eq!(repo.git("diff --name-only main^ main"), "committed\npending");
    assert_eq!(repo.branches(), ["better-name", "main"]);
}

#[test]
fn a_lane_never_conflicts_with_its_own_line_that_a_hook_has_reformatted() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit("code", &lines_with(&[]));
    repo.hook("pre-commit", "perl -pi -e 's/untidy/tidy/' code && git add code");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("code", lines_with(&[(2, "untidy")]));
    app.land(&lane, json!({})).ok();

    work.write("code", work.read("code").replace("line 3\n", "next\n"));
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.read("code"), lines_with(&[(2, "tidy"), (3, "next")]));
    assert_eq!(work.read("code"), repo.read("code"));
}

#[test]
fn a_merge_after_a_squash_does_not_repeat_the_squashed_commits() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.commit("squashed", "1\n");
    app.land(&lane, json!({"message": "Squash"})).ok();

    work.commit("merged", "2\n");
    app.land(&lane, json!({"strategy": "merge", "message": "Merge"})).ok();
    let log = repo.git("log --format=%s main");
    let mut subjects: Vec<_> = log.lines().collect();
    subjects.sort_unstable();
    assert_eq!(subjects, ["Merge", "README", "Squash", "merged"]);
}
