//! While the user's own git runs in the checkout, a landing either goes cleanly onto the base or truly changes nothing.

use std::thread;

use serde_json::json;

use crate::support::{App, Lane, Moment, Ran, Reply, Repo, wait_until, write, write_script};

/// Notes that it has been reached, and waits for leave to go on.
const HOLD: &str = ": >~/held; until [ -e ~/go ] || [ ! -d ~ ]; do sleep 0.02; done";

/// When the user's slow git is allowed to finish.
#[derive(Clone, Copy, Debug)]
enum Release {
    /// As the landing's own hook runs, which is in the middle of the landing.
    DuringTheLanding,
    /// When one of the server's calls to git has failed on a lock, or else after the reply.
    AsLateAsPossible,
}

/// Lets the user's git run to its end between a call that has met a lock and the server's next one.
const RELEASE_AT_A_LOCK: &str = r#""$GIT" "$@" 2>~/error.$$
status=$?
cat ~/error.$$ >&2
if [ $status != 0 ] && grep -q '[.]lock' ~/error.$$; then
    : >~/go
    until [ -e ~/user-is-done ] || [ ! -d ~ ]; do sleep 0.02; done
fi
exit $status"#;

/// A repository in which `other` has one more file than `main`, and a lane on `main`.
fn two_branches(app: &App) -> (Repo<'_>, Lane, Repo<'_>) {
    let repo = app.repo("shop");
    repo.write(".gitattributes", "slow filter=slow\n");
    repo.write("diary", "");
    repo.commit("slow", "on main\n");
    repo.git("switch --create other");
    repo.write("other-only", "mine\n");
    repo.commit("slow", "on other\n");
    repo.git("switch main");
    let (lane, work) = app.branch_off(&repo, "fix");
    (repo, lane, work)
}

/// Asserts that the reply tells the truth about `file`, and that the checkout agrees with its own branch.
#[track_caller]
fn is_truthful(repo: &Repo, reply: &Reply, file: &str, context: &str) {
    let context = format!("{context}: {}", reply.text());
    if reply.status != 200 {
        let code = reply.json(409)["error"]["code"].take();
        assert!(code == "EDIRTY" || code == "ESTALE", "{context}");
    }
    assert_eq!(repo.paths_in("main").contains(&file.into()), reply.status == 200, "{context}");
    assert!(!repo.paths_in("other").contains(&file.into()), "{context}");
    assert_eq!(repo.status(), "", "{context}");
}

/// Lands while the user is on `branch` and in the middle of `command`, which must call `hold` at some point.
fn land_during(branch: &str, command: &str, release: Release) {
    let app = App::start();
    let (repo, lane, work) = two_branches(&app);
    repo.git(&format!("switch {branch}"));
    work.write("own", "the lane's\n");
    write_script(app.bin.join("hold"), HOLD);
    match release {
        Release::DuringTheLanding => repo.hook("pre-commit", "[ -n \"$IS_USER\" ] || : >~/go"),
        Release::AsLateAsPossible => {
            app.wrap_git(&format!("[ -z \"$IS_USER\" ] || exec \"$GIT\" \"$@\"\n{RELEASE_AT_A_LOCK}"))
        }
    }

    let reply = thread::scope(|scope| {
        let mut shell = app.command("sh");
        shell
            .current_dir(&repo)
            .env("IS_USER", "1")
            .args(["-ec", &format!("trap ': >~/user-is-done' EXIT; {command}")]);
        let user = scope.spawn(move || Ran::of(&mut shell));
        wait_until("the user's git", || app.home.join("held").exists());
        let reply = app.try_send("POST", &lane.at("/land"), "{}");
        write(app.home.join("go"), "");
        user.join().unwrap().ok();
        reply.unwrap()
    });
    is_truthful(&repo, &reply, "own", &format!("{release:?}"));

    if reply.status != 200 {
        app.land(&lane, json!({})).ok();
    }
    assert_eq!(repo.git("diff --name-only main^ main"), "own");
}

fn slow_switch(branch: &str) -> String {
    format!("git -c filter.slow.smudge='hold; cat' switch {branch}")
}

#[test]
fn a_slow_switch_away_from_the_base_never_takes_the_landing_with_it() {
    land_during("main", &slow_switch("other"), Release::DuringTheLanding);
    land_during("main", &slow_switch("other"), Release::AsLateAsPossible);
}

#[test]
fn a_slow_switch_to_the_base_never_stages_the_landings_reverse() {
    land_during("other", &slow_switch("main"), Release::DuringTheLanding);
    land_during("other", &slow_switch("main"), Release::AsLateAsPossible);
}

#[test]
fn a_commit_whose_message_the_user_is_still_writing_goes_through() {
    let commit = "echo entry >diary; git -c core.editor=hold commit --all --edit --message mine";
    land_during("main", commit, Release::DuringTheLanding);
    land_during("main", commit, Release::AsLateAsPossible);
}

/// Lands again and again, with the user's whole `command` run before each of the server's calls to git in turn.
fn land_around(branch: &str, command: &str, check_command: impl Fn(&Repo, usize)) {
    let app = App::start();
    let (repo, lane, work) = two_branches(&app);
    let mut successes = 0;
    let mut landings = 0;
    for call in 1.. {
        repo.git(&format!("switch {branch}"));
        let file = format!("own-{landings}");
        work.write(&file, &file);
        app.changes(&lane, "");

        let interruption = app.interrupt_at(Moment::BeforeCall(call), &format!("cd ~/shop && {command}"));
        let reply = app.land(&lane, json!({}));
        let Some(interrupted) = interruption.finish(&app) else {
            reply.ok();
            break;
        };

        is_truthful(&repo, &reply, &file, &format!("before call {call}, {}", interrupted.call));
        landings += usize::from(reply.status == 200);
        successes += usize::from(interrupted.has_script_succeeded);
        check_command(&repo, successes);
    }
    assert!(successes > 0, "the user's git never got its turn");
}

#[test]
fn a_switch_away_from_the_base_is_safe_at_each_git_call() {
    land_around("main", "git switch other", |_, _| ());
}

#[test]
fn a_switch_to_the_base_is_safe_at_each_git_call() {
    land_around("other", "git switch main", |_, _| ());
}

#[test]
fn a_commit_on_the_base_is_kept_at_each_git_call() {
    let commit = "cp diary ~/diary && echo entry >>diary && git commit --all --message mine \
                  || { cp ~/diary diary; exit 1; }";
    land_around("main", commit, |repo, commits| assert_eq!(repo.git("show main:diary").lines().count(), commits));
}

#[test]
fn an_edit_of_a_file_that_is_being_landed_is_kept_at_each_git_call() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    for call in 1.. {
        work.write("README", format!("round {call}\n"));
        app.changes(&lane, "");
        let base = repo.git("rev-parse main");

        let interruption = app.interrupt_at(Moment::BeforeCall(call), "echo mine >>~/shop/README");
        let reply = app.land(&lane, json!({}));
        let Some(interrupted) = interruption.finish(&app) else {
            reply.ok();
            break;
        };

        let context = format!("before call {call}, {}: {}", interrupted.call, reply.text());
        assert!(repo.read("README").ends_with("mine\n"), "{context}");
        assert_eq!(repo.status(), " M README", "{context}");
        assert_eq!(repo.git("rev-parse main") != base, reply.status == 200, "{context}");
        repo.git("restore README");
    }
}
