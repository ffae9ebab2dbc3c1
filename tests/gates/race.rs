//! A race starts whole or not at all, and its losers can be brought back.

use serde_json::{Value, json};

use super::shop::{Shop, TEST};
use crate::support::{App, Lane, Reply, is_alive, table};

fn race(shop: &App, contenders: Value, more: Value) -> Reply {
    let mut request = json!({"sourceRepo": "~/shop", "prompt": "!Add up\nthe numbers", "contenders": contenders});
    request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    shop.post("/api/races", request)
}

fn lanes(app: &App, reply: Reply) -> Vec<Lane> {
    let show = |lane: &Value| app.get(&format!("/api/lanes/{}", lane["id"])).lane(200);
    reply.json(201)["lanes"].as_array().unwrap().iter().map(show).collect()
}

#[test]
fn each_contender_gets_a_worktree_the_prompt_and_safe_settings() {
    let shop = Shop::new(&[TEST]);
    let reckless = json!({"sandbox": "danger-full-access", "approval": "never", "permissionMode": "bypassPermissions"});
    shop.launch(&shop.lane, reckless.clone());
    let contenders = json!([{"model": "opus", "effort": "high"}, {"tool": ""}, {"tool": "codex"}]);
    let made = lanes(&shop, race(&shop, contenders, reckless));
    let listed = table(&shop.get("/api/races/2").ok()["lanes"], &["title", "kind", "base_branch", "autopilot"]);
    let expected = ["!Add up (1: Claude Code opus high)", "!Add up (2: Codex)"];
    assert_eq!(listed, json!(expected.map(|title| json!([title, "worktree", "main", null]))));
    let [claude, codex] = [0, 1].map(|index| shop.agent(&made[index]));
    let flags = ["--model", "--effort", "--permission-mode", "--"].map(|flag| claude.value_of(flag));
    assert_eq!(flags, ["opus", "high", "acceptEdits", " !Add up\nthe numbers"]);
    let flags = ["-s", "-a", "--"].map(|flag| codex.value_of(flag).trim_end());
    assert_eq!(flags, ["workspace-write", "on-request", " !Add up\nthe numbers"]);
    shop.get("/api/races/1").fails(404, "ENOTFOUND");
}

#[test]
fn a_race_that_is_refused_leaves_nothing() {
    let app = App::start();
    let repo = app.repo("shop");
    for (contenders, more, status, code) in [
        (json!([{}]), json!({}), 400, "EBADRACE"),
        (json!(vec![json!({}); 7]), json!({}), 400, "EBADRACE"),
        (json!([{}, {"tool": "gemini"}]), json!({}), 400, "EBADTOOL"),
        (json!([{}, {"model": "--yolo"}]), json!({}), 400, "EBADMODEL"),
        (json!([{}, {"effort": "most"}]), json!({}), 400, "EBADEFFORT"),
        (json!([{}, {}]), json!({"prompt": " "}), 400, "EBADPROMPT"),
        (json!([{}, {}]), json!({"base": "none"}), 400, "EBADBASE"),
        (json!([{}, {}]), json!({"autopilot": true}), 409, "EGATE"),
    ] {
        race(&app, contenders, more).fails(status, code);
    }
    repo.hook("post-checkout", "[ ! -e ~/once ] && echo >~/once");
    race(&app, json!([{}, {}]), json!({})).fails(500, "EPROGRAM");
    std::fs::remove_file(app.bin.join("codex")).unwrap();
    race(&app, json!([{}, {"tool": "codex"}]), json!({})).fails(400, "ENOBINARY");
    assert_eq!((app.lanes(), app.get("/api/trash").list("entries")), (vec![], vec![]));
    assert_eq!((repo.branches(), repo.worktree_count(), app.sessions()), (vec!["main".into()], 0, vec![]));
}

#[test]
fn six_may_race_with_autopilot() {
    let shop = Shop::new(&[TEST]);
    let made = lanes(&shop, race(&shop, json!(vec![json!({}); 6]), json!({"autopilot": true, "title": "Sum"})));
    assert!(made.iter().all(|lane| lane["autopilot"].is_object() && lane["race_id"] == 2));
    assert_eq!((shop.base().worktree_count(), shop.sessions().len()), (7, 6));
}

#[test]
fn landing_the_winner_moves_only_its_rivals_to_the_trash() {
    let shop = Shop::new(&[TEST]);
    let made = lanes(&shop, race(&shop, json!([{}, {}]), json!({})));
    let (loser, winner, agent) = (&made[0], &made[1], shop.agent(&made[0]));
    shop.checkout(&loser.cwd).commit("committed", "kept");
    shop.checkout(&loser.cwd).write("calc", "the loser's");
    shop.checkout(&winner.cwd).write("calc", "good");
    shop.stop(winner);
    shop.land(winner, json!({"endRace": true})).fails(409, "EGATE");
    assert_eq!(shop.lanes().len(), 3);

    shop.post(&winner.at("/gates/run"), json!({"wait": true})).ok();
    shop.land(winner, json!({"endRace": true})).ok();
    assert_eq!(table(&json!(shop.lanes()), &["id"]), json!([[shop.lane.id], [winner.id]]));
    assert!(!is_alive(agent.pid) && !loser.cwd.exists());
    let restored = shop.checkout(shop.post(&format!("/api/trash/{}/restore", loser.id), json!({})).lane(200).cwd);
    assert_eq!([restored.read("calc"), restored.git("show HEAD:committed")], ["the loser's", "kept"]);
    assert!(shop.lanes().iter().all(|lane| lane["race_id"].is_null()));
}
