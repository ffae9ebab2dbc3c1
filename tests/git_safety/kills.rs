//! A landing that a kill cuts off is finished or undone at the next start.

use std::fs;

use serde_json::json;

use crate::support::{App, read, write};

/// Counts down before and after each call that changes something, and kills the server, its parent, at zero.
const COUNTDOWN: &str = r#"[ -e ~/countdown ] || exec "$GIT" "$@"
step() {
    read -r left <~/countdown
    echo $((left - 1)) >~/countdown
    [ "$left" = 0 ] && rm ~/countdown && echo "$1" >~/killed && kill -KILL $PPID && exit
}
case " $* " in *" worktree add "* | *" commit "* | *" update-ref "* | *" merge "* | *" reset "* | *" worktree remove "*)
    case " $* " in *" merge "* | *" update-ref -m "*) step "before $*" ;; esac
    "$GIT" "$@" || exit
    step "after $*"
    exit 0
esac"#;

fn cut_off_at_each_step(strategy: &str, is_checked_out: bool) {
    let mut app = App::start();
    let source = app.repo("shop").path;
    write(source.join("README"), "mine");
    if !is_checked_out {
        app.checkout(&source).git("switch -c other");
    }
    app.wrap_git(COUNTDOWN);
    let lane = app.post("/api/lanes/worktree", json!({"sourceRepo": source, "base": "main"})).created();
    let mut outcomes = Vec::new();
    for step in 0.. {
        let (file, request) =
            (format!("file-{step}"), json!({"strategy": strategy, "message": format!("step {step}")}));
        write(lane.cwd.join(&file), "work");
        write(app.home.join("countdown"), format!("{step}\n"));
        if let Ok(reply) = app.try_send("POST", &lane.at("/land"), &request.to_string()) {
            reply.ok();
            break;
        }
        app.restart();

        let (repo, work, at) = (app.checkout(&source), app.checkout(&lane.cwd), read(app.home.join("killed")));
        let has_landed = repo.git("log -1 --format=%s main") == format!("step {step}");
        let (status, changed) =
            if has_landed { (String::new(), vec![]) } else { (format!("?? {file}"), vec![file.clone()]) };
        assert_eq!((work.git("status --short"), app.changed(&lane, "")), (status, changed), "{at}");
        assert_eq!((repo.git("status --short"), repo.worktree_count()), (" M README".into(), 1), "{at}");
        assert_eq!((work.read(&file), repo.has(&file)), ("work".into(), has_landed && is_checked_out), "{at}");
        if !has_landed {
            app.land(&lane, request).ok();
        }
        outcomes.push(has_landed);
    }
    assert!(outcomes.is_sorted() && outcomes.contains(&false) && outcomes.contains(&true), "{outcomes:?}");
    let landings = app.checkout(&source).git("rev-list --count --first-parent main");
    assert_eq!(landings, (outcomes.len() + 2).to_string());
}

#[test]
fn a_squash_into_a_checkout_survives_a_kill_at_each_step() {
    cut_off_at_each_step("squash", true);
}

#[test]
fn a_merge_into_a_bare_ref_survives_a_kill_at_each_step() {
    cut_off_at_each_step("merge", false);
}

#[test]
fn a_landing_is_undone_if_the_user_has_edited_its_files_since_the_kill() {
    let mut app = App::start();
    let source = app.repo("shop").path;
    let lane = app.worktree(&source, "fix");
    write(lane.cwd.join("README"), "the lane's");
    app.wrap_git("case $* in *--ff-only*) kill -KILL $PPID; exit; esac");
    assert!(app.try_send("POST", &lane.at("/land"), "{}").is_err());
    app.unwrap_git();
    write(source.join("README"), "mine");
    app.restart();
    assert_eq!(fs::read(source.join("README")).unwrap(), b"mine");
    assert_eq!(app.checkout(&source).git("rev-list --count main"), "1");
    assert_eq!(app.changed(&lane, ""), ["README"]);
}
