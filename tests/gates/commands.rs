//! `agenthub gates`, `review`, `approve`, `autopilot`, `race` and `handoff`.

use serde_json::json;

use super::shop::{SHIP, Shop, TEST, check, states, verdict};
use crate::support::{Ran, table};

fn cli(shop: &Shop, args: &str) -> Ran {
    shop.cli_with(&args.split(' ').collect::<Vec<_>>(), |command| command.current_dir(&shop.lane.cwd))
}

#[test]
fn gates_fails_unless_all_that_it_ran_has_passed() {
    let shop = Shop::new(&[TEST, &check("format", "echo tidy >formatted"), SHIP]);
    shop.work().write("calc", "wrong sum");
    assert_eq!(states(&cli(&shop, "gates --json").json()), "pending pending pending");
    let failed = cli(&shop, "gates --run");
    assert!(failed.stdout.starts_with("wrong sum\n") && failed.stdout.contains("Failed"), "{failed:?}");
    failed.fails("EGATE");
    // Its first run changes the files.
    cli(&shop, "gates --run --stage format").fails("EGATE");
    cli(&shop, "gates --run --stage test").fails("EGATE");
    cli(&shop, "gates --run --stage Format").ok();
    shop.work().write("calc", "good");
    cli(&shop, "gates --run").ok();
    cli(&shop, "land").fails("EGATE");
    assert_eq!(states(&cli(&shop, "approve --json").json()), "passed passed passed");
    shop.work().write("calc", "bad");
    cli(&shop, "land --override-gates").ok();
    assert_eq!(shop.base().read("calc"), "bad");
}

#[test]
fn review_prints_the_findings_and_fails_with_the_verdict() {
    let shop = Shop::new(&["{ name = 'own', review = 'codex' }"]);
    shop.work().write("calc", "bad");
    shop.reviewer_answers(verdict("fail", json!([{"file": "calc", "line": 1, "comment": "Wrong\u{1b}[2J."}])));
    shop.run();
    let failed = cli(&shop, "review");
    assert!(failed.stdout.contains("calc:1") && !failed.stdout.contains('\x1b'), "{failed:?}");
    failed.fails("EGATE");
    shop.reviewer_answers(verdict("pass", json!([])));
    cli(&shop, "review").ok();
    shop.reviewer_runs("echo Pass");
    let unreadable = cli(&shop, "review");
    assert!(unreadable.code == Some(1) && unreadable.stdout.contains("gave no verdict"), "{unreadable:?}");
}

#[test]
fn autopilot_is_switched_on_and_off() {
    let shop = Shop::new(&[TEST]);
    cli(&shop, "autopilot --cost-limit nan").fails("EBADLIMIT");
    assert_eq!(cli(&shop, "autopilot --cost-limit 0.5").ok(), "Autopilot is on.");
    assert!(shop.show(&shop.lane)["autopilot"].is_object());
    assert_eq!(cli(&shop, "autopilot --off --json").json()["lane"]["autopilot"], json!(null));
}

#[test]
fn race_and_handoff_make_lanes() {
    let shop = Shop::new(&[TEST]);
    let race = |args: &str| cli(&shop, &format!("race {} {args}", shop.source.display()));
    race("--with codex --prompt Sum").fails("EBADRACE");
    race("--json").fails("EBADPROMPT");
    assert_eq!(table(&race("--prompt Sum --json").json()["lanes"], &["tool"]), json!([["claude"], ["codex"]]));
    let titles = table(&race("-p Sum -w codex,,high -w codex,big --json").json()["lanes"], &["title"]);
    assert_eq!(titles, json!([["Sum (1: Codex high)"], ["Sum (2: Codex big)"]]));

    assert!(cli(&shop, "handoff --brief").ok().starts_with("You are taking this work over from Codex."));
    let new = cli(&shop, "handoff --prompt Finish --model opus --json").json()["lane"].take();
    assert_eq!(json!([new["id"], new["handed_from"], new["last_run"]["settings"]["model"]]), json!([6, 1, "opus"]));
}
