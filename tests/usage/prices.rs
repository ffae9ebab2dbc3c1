//! Cost: the user's price, then Claude's own total, then the catalogue, and otherwise none.

use agenthub_app::model::Time;
use serde_json::{Value, json};

use crate::support::{App, Transcript, table, write};

fn cost(app: &App, tool: &str) -> Value {
    let usage = app.usage("")["totals"][tool].take();
    json!([usage["cost_usd"], usage["unpriced_tokens"]])
}

/// What Claude writes as it exits.
fn total(session: &Transcript, started: u64, output: u64, dollars: f64) -> Value {
    let models = json!({session.model: {"outputTokens": output, "costUSD": dollars}});
    json!({"type": "cost-state", "sessionId": session.id, "startTime": started, "modelUsage": models})
}

fn price(model: &str, output: f64) -> Value {
    json!({"model": model, "input": 0, "output": output, "cacheRead": 0, "cacheWrite": 0})
}

#[test]
fn the_catalogue_prices_each_kind_of_token_and_no_look_alike() {
    let app = App::builder();
    let (claude, mut codex) = (app.transcript("claude", 1), app.transcript("codex", 2));
    let usage = json!({
        "input_tokens": 1000, "output_tokens": 2000, "cache_read_input_tokens": 10_000, "cache_creation_input_tokens": 5000,
        "cache_creation": {"ephemeral_5m_input_tokens": 4000, "ephemeral_1h_input_tokens": 1000},
    });
    claude.add([claude.response_using("a", usage)]);
    // At $3, $15, $0.30, $3.75 and $6 a million: 0.003 + 0.03 + 0.003 + 0.015 + 0.006.
    assert_eq!(cost(&app, "claude"), json!([0.057, 0]));
    codex
        .add([codex
            .response_using("b", json!({"input_tokens": 12_000, "cached_input_tokens": 8000, "output_tokens": 500}))]);
    codex.model = "gpt-5-next";
    codex.add([codex.response("c", 70)]);
    // At $1.25, $0.125 and $10: 0.005 + 0.001 + 0.005.
    assert_eq!(cost(&app, "codex"), json!([0.011, 70]));
}

#[test]
fn a_price_in_the_config_covers_the_history_and_a_mistake_names_its_line() {
    let app = App::builder();
    app.add_samples("codex");
    assert_eq!(cost(&app, "codex"), json!([null, 82_400]));
    let config = "[prices.\"gpt-6.3-astra\"]\ninput = 10\noutput = 50\ncache_read = 1\ncache_write = 12.5\n";
    app.configure(config);
    assert_eq!(cost(&app, "codex"), json!([0.354, 0]));
    for (right, wrong, line) in [("50", "'dear'", 3), ("cache_read", "cached", 4), ("10", "-10", 1)] {
        app.configure(&config.replace(right, wrong));
        let message = app.cli(&["usage"]).fails("EBADCONFIG");
        assert!(message.contains(&format!("config.toml, line {line}:")), "{message}");
    }
}

#[test]
fn each_source_of_a_price_gives_way_to_the_next() {
    let app = App::start();
    let session = app.transcript("claude", 1);
    session.add([session.response("a", 100_000)]);
    assert_eq!(cost(&app, "claude"), json!([1.5, 0]));
    session.add([total(&session, 1, 100_000, 2.0)]);
    assert_eq!(cost(&app, "claude"), json!([2.0, 0]));
    app.post("/api/prices", price(session.model, 30.0)).ok();
    assert_eq!(app.get("/api/usage").ok()["totals"]["claude"]["cost_usd"], 3.0);
    app.configure("[prices.claude-sonnet-4-5]\ninput = 0\noutput = 40\ncache_read = 0\ncache_write = 0");
    assert_eq!(cost(&app, "claude"), json!([4.0, 0]));
    app.post("/api/prices", price(session.model, 50.0)).fails(400, "EBADPRICE");
    app.configure("");
    app.delete("/api/prices?model=claude-sonnet-4-5").ok();
    assert_eq!(cost(&app, "claude"), json!([2.0, 0]));
}

#[test]
fn an_impossible_price_is_refused_and_a_good_one_kept() {
    let mut app = App::start();
    app.post("/api/prices", price("new", -1.0)).fails(400, "EBADPRICE");
    app.post("/api/prices", price("new", 1e9)).fails(400, "EBADPRICE");
    app.post("/api/prices", price(" ", 1.0)).fails(400, "EBADMODEL");
    app.post("/api/prices", price("new", 7.5)).ok();
    app.restart();
    assert_eq!(app.get("/api/prices").ok()["prices"]["new"]["output"], 7.5);
}

#[test]
fn a_total_after_a_crash_and_a_resume_doesnt_pay_for_what_it_never_saw() {
    let app = App::builder();
    let mut session = app.transcript("claude", 1);
    session.model = "claude-unheard-of";
    session.add([session.response("a", 100), total(&session, 1, 100, 1.0)]);
    // This run crashes, and the next resumes from the total above.
    session.at.0 += 86_400_000;
    session.add([session.response("b", 500)]);
    assert_eq!(cost(&app, "claude"), json!([1.0, 500]));
    session.at.0 += 86_400_000;
    session.add([session.response("c", 200), total(&session, 1, 300, 3.0)]);
    session.at.0 += 86_400_000;
    session.add([session.response("d", 400), total(&session, 1, 700, 7.0)]);
    let days = table(&app.usage("--tz UTC")["rows"], &["cost_usd", "unpriced_tokens"]);
    assert_eq!(days, json!([[1.0, 0], [null, 500], [2.0, 0], [4.0, 0]]));
}

#[test]
fn a_total_that_claude_guessed_is_not_used() {
    let app = App::builder();
    let mut session = app.transcript("claude", 1);
    session.model = "claude-unheard-of";
    let mut guess = total(&session, 1, 100, 1.0);
    guess["hasUnknownModelCost"] = json!(true);
    session.add([session.response("a", 100), guess]);
    assert_eq!(cost(&app, "claude"), json!([null, 100]));
}

#[test]
fn a_total_under_an_alias_pays_for_the_model_that_answered() {
    let app = App::builder();
    let mut session = app.transcript("claude", 1);
    let total = total(&session, 1, 100_000, 2.0);
    session.model = "claude-sonnet-4-5-20250929";
    let mut response = session.response("a", 100_000);
    session.add([response.clone(), total.clone()]);
    assert_eq!(cost(&app, "claude"), json!([1.5, 0]), "nothing says that the names are one model's");
    response["requestedModel"] = json!("claude-sonnet-4-5[1m]");
    response["message"]["id"] = json!("b");
    app.transcript("claude", 2).add([response, total]);
    assert_eq!(cost(&app, "claude"), json!([3.5, 0]));
}

#[test]
fn two_terminals_in_one_session_are_not_billed_twice() {
    let app = App::builder();
    let session = app.transcript("claude", 1);
    session.add(["a", "b", "c"].map(|id| session.response(id, 20_000)));
    session.add([total(&session, 1, 20_000, 0.3), total(&session, 1, 40_000, 0.6)]);
    assert_eq!(cost(&app, "claude"), json!([0.9, 0]));
}

/// One of Claude's calls for itself, answered a second from now.
fn compact(session: &Transcript, id: &str, output: u64) {
    let call = |attachment| json!({"type": "attachment", "timestamp": session.at, "attachment": attachment});
    let sent = call(json!({"type": "model_call", "sent": {"model": session.model}}));
    let mut came = call(json!({"type": "model_call", "came": {"requestId": id, "usage": {"output_tokens": output}}}));
    came["timestamp"] = json!(Time(session.at.0 + 1000));
    write(
        session.path.with_extension("").join("subagents/model-calls/calls.jsonl.record"),
        format!("{sent}\n{came}\n"),
    );
}

#[test]
fn compaction_is_priced_as_the_model_that_did_it() {
    let app = App::builder();
    let mut session = app.transcript("claude", 1);
    session.add([session.response("a", 100_000)]);
    session.model = "claude-haiku-4-5";
    compact(&session, "b", 100_000);
    assert_eq!(cost(&app, "claude"), json!([2.0, 0]));
}

#[test]
fn forks_of_forks_pay_only_for_their_own_whenever_they_are_read() {
    for reads_each_step in [false, true] {
        let app = App::builder();
        let session = |number: usize, minute: i64| {
            reads_each_step.then(|| app.usage(""));
            let mut session = app.transcript("claude", number);
            (session.model, session.at.0) = ("claude-unheard-of", session.at.0 + minute * 60_000);
            session
        };
        let mut first = session(1, 0);
        let (mut copy, at_exit) = (first.response("a", 100), total(&first, 1, 100, 1.0));
        first.add([copy.clone(), at_exit]);
        copy["requestSessionId"] = json!(first.id);
        let compacted = session(2, 1);
        compacted.add([copy.clone(), total(&compacted, 1, 300, 3.0)]);
        compact(&compacted, "b", 200);
        let grandchild = session(3, 2);
        grandchild.add([copy, grandchild.response("c", 400), total(&grandchild, 1, 700, 7.0)]);
        // This one inherits no response, only the summary.
        let bare = session(4, 3);
        let boundary =
            json!({"type": "system", "logicalParentUuid": "x", "cwd": "/code/shop", "timestamp": compacted.at});
        bare.add([boundary, bare.response("d", 800), total(&bare, 1, 1100, 11.0)]);
        first.at.0 += 600_000;
        first.add([total(&first, 1, 1700, 17.0)]);
        compact(&first, "e", 1600);
        let mut rows = table(&app.usage("--by session")["rows"], &["session_id", "cost_usd"]);
        rows.as_array_mut().unwrap().sort_by_key(Value::to_string);
        assert_eq!(rows, json!([[first.id, 17.0], [compacted.id, 2.0], [grandchild.id, 4.0], [bare.id, 8.0]]));
    }
}

#[test]
fn a_codex_forks_inherited_total_is_no_response() {
    for end in [json!({"type": "turn_aborted"}), json!({"type": "task_complete", "error": {"message": "no"}})] {
        let app = App::builder();
        let fork = app.transcript("codex", 1);
        write(&fork.path, "");
        let meta = json!({"id": fork.id, "cwd": "/", "forked_from_id": "parent", "forked_from_ordinal_exclusive": 9});
        let inherited = json!({"type": "token_count", "info": {"total_token_usage": {"output_tokens": 500}}});
        fork.add([fork.record("session_meta", meta)]);
        fork.add([inherited, end, json!({"type": "task_complete"})].map(|event| fork.record("event_msg", event)));
        fork.add([fork.response("own", 7)]);
        assert_eq!(app.usage("")["totals"]["codex"]["output"], 7);
    }
}
