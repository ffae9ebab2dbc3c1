//! A hand-off gives the other tool exactly the lane's files, a brief, and none of its dangerous settings.

use std::os::unix::fs::symlink;

use agenthub_app::model::Time;
use serde_json::json;

use super::shop::{Shop, TEST};
use crate::support::{App, Repo, wait_until, write_script};

/// Every kind of change, some of them committed or staged.
fn change_everything(work: &Repo) {
    work.write("doomed", "x");
    work.write("script", "#!/bin/sh\nx\n");
    work.commit("becomes-a-directory", "x");
    work.remove("doomed");
    work.remove("becomes-a-directory");
    work.write("becomes-a-directory/inner", "y");
    write_script(work.path.join("script"), "x");
    work.write("README", "staged");
    work.write("build/forced", "ignored, but staged");
    work.git("add --force README build/forced");
    work.write("README", "edited since");
    work.write("mới/tệp \"tin\"\n.bin", [0, 255, 13, 10]);
    symlink("../nowhere", work.path.join("link")).unwrap();
}

#[test]
fn the_new_lane_has_exactly_the_files_and_the_old_one_is_untouched() {
    let app = App::start();
    let repo = app.repo("shop");
    for (old, tool) in [(app.branch_off(&repo, "fix").0, "claude"), (app.adopt(&repo, "claude"), "codex")] {
        let work = app.checkout(&old.cwd);
        change_everything(&work);
        if tool == "claude" {
            work.write("large", vec![b'x'; 10_000_001]);
        }
        app.post(&old.at("/stage"), json!({"stage": "test"})).ok();
        let state = || (work.files(), work.git("status --short --branch"), work.git("rev-parse HEAD"));
        let before = state();
        let new = app.post(&old.at("/handoff"), json!({})).created();
        let fields = ["tool", "kind", "handed_from", "base_branch", "stage"].map(|field| &new[field]);
        assert_eq!(json!(fields), json!([tool, "worktree", old.id, "main", "test"]));
        let copy = app.checkout(&new.cwd);
        assert!(copy.files() == before.0 && copy.git("rev-parse HEAD") == before.2 && state() == before);
        let [theirs, own] = [&old, &new].map(|lane| app.changed(lane, ""));
        assert!(
            theirs.iter().all(|path| own.contains(path))
                && own.iter().all(|path| theirs.contains(path) || path == "large")
        );
    }
}

#[test]
fn what_was_squashed_into_the_base_is_no_part_of_the_new_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    let (old, work) = app.branch_off(&repo, "fix");
    work.commit("landed", "first");
    app.land(&old, json!({})).ok();
    work.write("landed", "second");
    work.write("fresh", "new");
    let new = app.post(&old.at("/handoff"), json!({})).created();
    app.delete(&old.at("?force=true&deleteBranch=true")).ok();
    app.delete("/api/trash").ok();
    let files = crate::support::table(&app.changes(&new, "")["files"], &["path", "removed"]);
    assert_eq!(files, json!([["fresh", 0], ["landed", 1]]));
    app.stop(&new);
    app.land(&new, json!({})).ok();
    assert_eq!([repo.read("landed"), repo.read("fresh")], ["second", "new"]);
}

#[test]
fn the_brief_has_the_task_the_messages_the_stage_the_files_and_the_failing_gates() {
    let shop = Shop::new(&[TEST]);
    let old = shop.worktree(&shop.source, "sum");
    let agent = shop.launch(&old, json!({"prompt": "Add the numbers up", "permissionMode": "bypassPermissions"}));
    let id = agent.value_of("--session-id");
    let session = shop.transcript_in("claude", id, old.cwd.to_str().unwrap(), Time::now());
    session.add([session.message("user", "Mind the carry"), session.message("assistant", "Half done")]);
    shop.fire_hook(&agent, id);
    shop.post(&old.at("/handoff"), json!({})).fails(409, "EWORKING");
    shop.stop(&old);
    shop.checkout(&old.cwd).write("calc", "see @secret\n");
    shop.post(&old.at("/stage"), json!({"stage": "test"})).ok();
    shop.post(&old.at("/gates/run"), json!({"wait": true})).ok();
    let brief = || shop.get(&old.at("/handoff")).ok()["brief"].as_str().unwrap().to_owned();
    wait_until("the messages", || brief().contains("User: Mind the carry\n\nClaude Code: Half done"));
    for part in ["## The task\nAdd the numbers up", "## Stage\ntest", "- calc (added, +1 -0)", "> see \\@secret"] {
        assert!(brief().contains(part), "{}", brief());
    }
    let agent = shop.agent(&shop.post(&old.at("/handoff"), json!({})).created());
    let flags = ["-s", "-a", "--"].map(|flag| agent.value_of(flag).trim_end());
    assert_eq!(flags, ["workspace-write", "on-request", &brief()]);
}

#[test]
fn an_edited_brief_is_text_and_the_old_lanes_autopilot_and_settings_stay_behind() {
    let shop = Shop::new(&[TEST]);
    shop.launch(&shop.lane, json!({"model": "big", "sandbox": "danger-full-access", "approval": "never"}));
    shop.stop(&shop.lane);
    shop.engage();
    shop.act("/handoff", json!({"model": "--yolo"})).fails(400, "EBADMODEL");
    assert!(shop.lanes().len() == 1 && shop.show(&shop.lane)["autopilot"].is_object());

    let new = shop.act("/handoff", json!({"brief": "!ls now", "effort": "low"})).created();
    let agent = shop.agent(&new);
    let flags = ["--permission-mode", "--effort", "--"].map(|flag| agent.value_of(flag));
    assert_eq!((flags, agent.args.contains(&"--model".into())), (["acceptEdits", "low", " !ls now"], false));
    assert_eq!(json!([new["autopilot"], shop.show(&shop.lane)["autopilot"]]), json!([null, null]));
}

#[test]
fn a_hand_off_that_cannot_be_exact_or_has_no_tool_makes_no_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.commit("README", "own");
    repo.commit("other", "theirs");
    work.git("merge --no-commit main");
    app.post(&lane.at("/handoff"), json!({})).fails(409, "EDIRTY");
    work.git("merge --abort");
    app.post(&app.lane("codex").at("/handoff"), json!({})).fails(400, "ENOTGIT");
    std::fs::remove_file(app.bin.join("claude")).unwrap();
    app.post(&lane.at("/handoff"), json!({})).fails(400, "ENOBINARY");
    assert_eq!((app.lanes().len(), repo.worktree_count()), (2, 1));
}

#[test]
fn the_briefs_task_is_the_current_one_and_attaches_no_file() {
    let app = App::start();
    let (lane, work) = app.branch_off(app.repo("shop"), "fix");
    let brief = |lane: &crate::support::Lane| app.get(&lane.at("/handoff")).ok()["brief"].as_str().unwrap().to_owned();
    for task in ["First", "Second"] {
        app.land(&lane, json!({}));
        app.launch(&lane, json!({"prompt": task}));
        app.stop(&lane);
        work.write(&format!("@{task}"), "x");
    }
    let new = app.post(&lane.at("/handoff"), json!({})).created();
    for brief in [brief(&lane), brief(&new)] {
        assert!(
            brief.ends_with("continue.\n\n## The task\nSecond\n\n## Changed files\n- \\@Second (added, +1 -0)"),
            "{brief}"
        );
    }
}
