//! The other tool's review: how it is run, and what becomes of its answer.

use std::fs;
use std::path::Path;

use agenthub_app::model::Time;
use serde_json::{Value, json};

use super::shop::{REVIEW, Shop, pipeline, states, verdict};
use crate::support::{App, Lane, session_id, table, wait_until};

fn comments(shop: &Shop, lane: &Lane, fields: &[&str]) -> Value {
    table(&shop.get(&lane.at("/comments")).ok()["comments"], fields)
}

fn finding(file: &str, line: Value) -> Value {
    json!({"file": file, "line": line, "comment": "Wrong."})
}

#[test]
fn the_other_tool_reviews_with_no_settings_read_only_and_outside_the_lane() {
    let shop = Shop::untrusted(App::builder(), "");
    let claudes = shop.worktree(&shop.source, "Add up");
    shop.reviewer_answers(verdict("fail", json!([finding("calc", json!(2))])));
    for (lane, reviewer, flags) in [
        (&shop.lane, "claude", ["--tools\nRead,Grep,Glob\n", "--setting-sources\nuser\n", "--strict-mcp-config\n"]),
        (&claudes, "codex", ["exec\n", "--sandbox\nread-only\n", "--ignore-rules\n"]),
    ] {
        shop.post(&lane.at("/review"), json!({})).fails(409, "ENOCHANGES");
        shop.checkout(&lane.cwd).write("calc", "one\na - b\n");
        let review = shop.post(&lane.at("/review"), json!({"wait": true})).ok()["review"].take();
        assert_eq!([&review["state"], &review["log"]], ["failed", "Read it all.\n\ncalc:2\n> a - b\nWrong."]);
        let filed = comments(&shop, lane, &["path", "line", "quote", "reviewer"]);
        assert_eq!(filed, json!([["calc", 2, "a - b", reviewer]]));

        let [args, cwd, prompt] = ["args", "cwd", "prompt"].map(|name| shop.noted(&format!("review/{name}")));
        assert!(flags.iter().all(|flag| args.contains(flag)) && !args.contains("dangerous"), "{args}");
        assert!(prompt.contains("+a - b") && prompt.contains(lane["title"].as_str().unwrap()), "{prompt}");
        let cwd = Path::new(cwd.trim_end());
        assert!(!cwd.starts_with(&lane.cwd) && cwd.read_dir().unwrap().count() == 0);
    }
    assert_eq!(shop.noted("reviews"), "1\n2\n");
    shop.act("/land", json!({})).ok();
}

#[test]
fn a_review_replaces_its_tools_findings_and_leaves_the_users() {
    let shop = Shop::new(&[REVIEW]);
    shop.work().write("calc", "bad");
    shop.act("/comments", json!({"path": "calc", "text": "Mine."}));
    shop.reviewer_answers(verdict("fail", json!([finding("calc", json!(1))])));
    assert_eq!(states(&shop.run()), "failed");
    assert_eq!(comments(&shop, &shop.lane, &["text"]), json!([["Mine."], ["Wrong."]]));
    shop.reviewer_answers(verdict("pass", json!([])));
    let gates = shop.act("/review", json!({"wait": true})).ok();
    assert_eq!((states(&gates), &gates["review"]), ("passed".into(), &json!(null)));
    assert_eq!(comments(&shop, &shop.lane, &["text"]), json!([["Mine."]]));
}

#[test]
fn a_finding_with_an_odd_path_or_line_is_kept() {
    let shop = Shop::new(&[REVIEW]);
    shop.work().write("calc", "bad\n");
    crate::support::write(shop.home.join("secret"), "hidden\n");
    let (inside, outside) = (shop.lane.cwd.join("calc"), shop.home.join("secret"));
    let cases = [
        ("./calc", 1, json!(["calc", 1, "bad"])),
        ("b/calc", 1, json!(["calc", 1, "bad"])),
        (inside.to_str().unwrap(), 1, json!(["calc", 1, "bad"])),
        ("README", 1, json!(["README", 1, "first"])),
        ("calc", 99, json!(["calc", null, ""])),
        ("calc", 0, json!(["calc", null, ""])),
        ("calc", -1, json!(["calc", null, ""])),
        ("no\0such", 1, json!(["no?such", null, ""])),
        ("", 1, json!(["", null, ""])),
        (outside.to_str().unwrap(), 1, json!([outside, null, ""])),
    ];
    let findings = cases.iter().map(|(file, line, _)| finding(file, json!(line))).collect();
    shop.reviewer_answers(verdict("fail", findings));
    assert_eq!(shop.run()["gates"][0]["problem"], json!(null));
    let mut filed = comments(&shop, &shop.lane, &["path", "line", "quote"]).as_array().unwrap().clone();
    let mut expected = cases.map(|(_, _, comment)| comment);
    filed.sort_by_key(Value::to_string);
    expected.sort_by_key(Value::to_string);
    assert_eq!(filed, expected);
}

#[test]
fn a_verdict_stands_when_the_lane_has_no_room_for_its_findings() {
    let shop = Shop::new(&[REVIEW]);
    shop.work().write("calc", "good");
    for _ in 0..200 {
        shop.act("/comments", json!({"path": "calc", "text": "Mine."}));
    }
    shop.reviewer_answers(verdict("pass", json!([finding("calc", json!(1))])));
    let gate = shop.run()["gates"][0].take();
    assert_eq!([&gate["state"], &gate["log"]], ["passed", "Read it all.\n\ncalc:1\nWrong."]);
}

#[test]
fn a_crash_or_an_unreadable_answer_is_an_error_and_loses_no_finding() {
    let shop = Shop::new(&[REVIEW]);
    let claudes = shop.worktree(&shop.source, "other");
    let refused = [
        json!({"type": "result", "is_error": true, "result": "Out of credit"}),
        json!({"type": "turn.failed", "error": {"message": "Out of credit"}}),
    ];
    for (lane, refused) in [&shop.lane, &claudes].into_iter().zip(refused) {
        let run = || shop.post(&lane.at("/gates/run"), json!({"wait": true})).ok()["gates"][0].take();
        let fails_with = |words: &str| {
            let gate = run();
            assert!(gate["state"] == "failed" && gate["problem"].to_string().contains(words), "{gate}");
        };
        shop.checkout(&lane.cwd).write("calc", "bad");
        shop.reviewer_answers(verdict("fail", json!([finding("calc", json!(1))])));
        run();
        for answer in [json!("pass"), json!({"verdict": "pass"}), verdict("maybe", json!([]))] {
            shop.reviewer_answers(answer);
            fails_with("no-verdict");
        }
        shop.reviewer_answers(verdict("pass", json!([])));
        for (script, words) in [
            ("echo Looks good, pass.", "no-verdict"),
            ("cat ~/claude.json ~/codex.json; echo Out of memory >&2; kill -KILL $$", "Out of memory"),
            (&format!("echo '{refused}'"), "Out of credit"),
        ] {
            shop.reviewer_runs(script);
            fails_with(words);
        }
        assert_eq!(comments(&shop, lane, &["text"]), json!([["Wrong."]]));
        shop.land(lane, json!({})).fails(409, "EGATE");
    }
}

#[test]
fn a_missing_or_hung_reviewer_says_so() {
    let hasty = pipeline(&["{ name = 'review', review = 'claude', timeout = 1 }"]);
    let shop = Shop::untrusted(App::builder(), &hasty).trusted();
    shop.work().write("calc", "good");
    shop.reviewer_runs("sleep 99 & echo $$ $! >>~/pids; wait");
    assert!(shop.run()["gates"][0]["problem"].to_string().contains("timed-out"));
    shop.leaves_no_process();
    fs::remove_file(shop.bin.join("claude")).unwrap();
    assert!(shop.act("/review", json!({})).fails(400, "ENOBINARY").contains("Claude Code"));
    assert_eq!(shop.run()["gates"][0]["problem"]["code"], "ENOBINARY");
}

#[test]
fn a_reviews_cost_goes_to_the_lane() {
    let shop = Shop::new(&[REVIEW]);
    shop.work().write("calc", "good");
    shop.reviewer_answers(verdict("pass", json!([])));
    shop.run();
    let session = shop.transcript_in("claude", &session_id(1), shop.noted("review/cwd").trim_end(), Time::now());
    session.add([session.response("review", 700)]);
    let rows = || table(&shop.get("/api/usage?by=lane,project").ok()["rows"], &["lane_id", "project", "output"]);
    wait_until("the usage", || rows() == json!([[1, shop.source, 700]]));
}
