//! Each response counts once: in generated histories, in the recorded ones, and in the shapes that mislead.

use serde_json::json;

use crate::support::{App, Corpus, Truth, counts, session_id, table};

fn is_counted_truly(corpus: Corpus) {
    let (by_command, by_server) = (App::builder(), App::builder());
    let truth = corpus.write(&by_command.home);
    let report = by_command.usage("--by day,model --tz UTC");
    assert_eq!(Truth::in_report(&report), truth);
    assert_eq!([&report["bad_lines"], &report["totals"]["claude"]["unpriced_tokens"]], [0, 0]);
    assert_eq!(by_command.usage("--by day,model --tz UTC"), report);
    let by_server = by_server.with_env("CLAUDE_CONFIG_DIR", by_command.home.join(".claude"));
    let by_server = by_server.with_env("CODEX_HOME", by_command.home.join(".codex")).serving();
    assert_eq!(by_server.get("/api/usage?by=day,model&tz=UTC").ok(), report);
}

#[test]
fn a_generated_history_has_its_true_totals() {
    is_counted_truly(Corpus { seed: 1, bytes: 12_000_000, ..Corpus::default() });
}

#[test]
fn key_order_and_spacing_dont_matter() {
    is_counted_truly(Corpus { seed: 2, bytes: 4_000_000, is_shuffled: true, is_old: false });
}

#[test]
fn old_rollouts_count_by_their_running_totals() {
    is_counted_truly(Corpus { seed: 3, bytes: 12_000_000, is_shuffled: false, is_old: true });
}

#[test]
fn the_recorded_sessions_add_up_whichever_is_seen_first() {
    for order in [&[""][..], &["aaaa", "c11e17", "bbbb", "codex"], &["bbbb", "77c49f", "415d43", "subagents", ""]] {
        let app = App::builder();
        for part in order {
            app.add_samples(part);
            app.usage("");
        }
        let report = app.usage("--by session");
        assert_eq!(counts(&report["totals"]["claude"]), [1000, 500, 300_000, 20_000, 10], "{order:?}");
        assert_eq!(counts(&report["totals"]["codex"]), [12_000, 2400, 64_000, 4000, 8], "{order:?}");
        let totals = json!([report["totals"]["claude"], report["totals"]["codex"]]);
        assert_eq!(
            table(&totals, &["cost_usd", "unpriced_tokens"]),
            json!([[0.109544, 0], [null, 82_400]]),
            "{order:?}"
        );
        let sessions = table(&report["rows"], &["responses", "cost_usd"]);
        assert_eq!(sessions, json!([[9, 0.098594], [1, 0.01095], [7, null], [1, null]]), "{order:?}");
    }
}

#[test]
fn a_fork_alone_counts_what_it_holds() {
    let app = App::builder();
    app.add_samples("bbbb");
    app.add_samples("77c49f");
    let totals = app.usage("")["totals"].take();
    assert_eq!([&totals["claude"]["responses"], &totals["codex"]["responses"]], [6, 1]);
    assert_eq!(totals["claude"]["cost_usd"], 0.076694);
    assert_eq!(totals["codex"]["unpriced_tokens"], 10_300);
}

#[test]
fn a_streamed_response_has_its_last_output_count() {
    for request in [json!(null), json!("req_1")] {
        let app = App::builder();
        let session = app.transcript("claude", 1);
        for output in [5, 5, 120] {
            let mut line = session.response("msg_1", output);
            line["requestId"] = request.clone();
            session.add([line]);
            assert_eq!(counts(&app.usage("")["totals"]["claude"]), [0, output, 0, 0, 1]);
        }
        app.transcript("claude", 2).add([5, 5, 120].map(|output| session.response("msg_1", output)));
        assert_eq!(counts(&app.usage("")["totals"]["claude"]), [0, 120, 0, 0, 1]);
    }
}

#[test]
fn an_old_forks_running_total_includes_its_parents() {
    for copies_lines in [true, false] {
        let app = App::builder();
        let (parent, fork) = (app.transcript("codex", 1), app.transcript("codex", 2));
        let count = |total: u64, last: u64| {
            let info =
                json!({"total_token_usage": {"output_tokens": total}, "last_token_usage": {"output_tokens": last}});
            parent.record("event_msg", json!({"type": "token_count", "info": info}))
        };
        parent.add([count(100, 100)]);
        let meta = fork.record("session_meta", json!({"id": fork.id, "cwd": "/code", "forked_from_id": session_id(1)}));
        std::fs::write(&fork.path, format!("{meta}\n")).unwrap();
        fork.add(copies_lines.then(|| count(100, 100)).into_iter().chain([count(150, 50)]));
        for _ in 0..2 {
            assert_eq!(counts(&app.usage("")["totals"]["codex"]), [0, 150, 0, 0, 2]);
        }
    }
}
