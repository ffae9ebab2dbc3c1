//! Cost: the user's price, then Claude's own total, then the catalogue, and otherwise none.

use serde_json::{Value, json};

use crate::support::{App, Transcript, table};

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
    assert_eq!(days, json!([[1.0, 0], [null, 500], [null, 200], [4.0, 0]]));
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
