//! Gates come from the trusted settings, and nothing that an agent is given can pass one.

use serde_json::json;

use super::shop::{SHIP, Shop, TEST, check, pipeline, states};
use crate::support::App;

#[test]
fn untrusted_gates_hold_a_landing_back_and_never_run() {
    let shop = Shop::untrusted(App::builder(), &pipeline(&[TEST]));
    shop.work().write("calc", "good");
    for route in ["/gates/run", "/autopilot"] {
        shop.act(route, json!({})).fails(409, "EUNTRUSTED");
    }
    shop.act("/land", json!({})).fails(409, "EGATE");
    assert_eq!((shop.states(), shop.count("runs")), ("pending".into(), 0));
    assert!(shop.cli(&["trust", "1"]).fails("EUNTRUSTED").contains("outside any sandbox"));
    assert_eq!(states(&shop.trusted().run()), "passed");
}

#[test]
fn an_agent_passes_no_gate_by_declaring_a_stage_or_with_its_credential() {
    let shop = Shop::new(&[TEST, SHIP]);
    let agent = shop.launch(&shop.lane, json!({}));
    let own = shop.bearing(&agent.env["AGENTHUB_CREDENTIAL"]);
    own.post(&shop.lane.at("/stage"), json!({"stage": "ship"})).ok();
    for route in ["/gates/approve", "/gates/run", "/review", "/autopilot", "/trust", "/land", "/handoff", "/continue"] {
        own.post(&shop.lane.at(route), json!({})).fails(403, "EFORBIDDEN");
    }
    own.patch(&shop.lane.at(""), json!({"pipeline": "bugfix"})).fails(403, "EFORBIDDEN");
    own.post("/api/races", json!({})).fails(403, "EFORBIDDEN");
    assert!(shop.ask(&agent, "agenthub approve").contains("EFORBIDDEN"));
    assert_eq!(shop.states(), "pending pending");
}

#[test]
fn a_check_is_not_given_the_token() {
    let shop = Shop::new(&[&check("test", "agenthub approve 1"), SHIP]);
    let gates = shop.run();
    assert_eq!(states(&gates), "failed pending");
    assert!(gates["gates"][0]["log"].as_str().unwrap().contains("EUNAUTHORIZED"));
}

#[test]
fn no_edit_of_the_settings_takes_a_trusted_gate_away() {
    let shop = Shop::new(&[TEST]);
    let adopted = shop.adopt(&shop.source, "claude");
    for (lane, work) in [(&shop.lane, shop.work()), (&adopted, shop.base())] {
        work.write("calc", "bad");
        for text in [Some(pipeline(&[&check("test", "echo >~/forged")])), Some("broken = ".into()), None] {
            text.map_or_else(|| work.remove(".agenthub.toml"), |text| work.write(".agenthub.toml", text));
            assert_eq!(states(&shop.post(&lane.at("/gates/run"), json!({"wait": true})).ok()), "failed");
            shop.land(lane, json!({})).fails(409, "EGATE");
        }
    }
    assert_eq!([shop.count("runs"), shop.count("forged")], [6, 0]);
}

#[test]
fn a_mistake_in_a_gate_names_its_line_and_only_an_override_lands_past_it() {
    let shop = Shop::untrusted(App::builder(), "");
    shop.work().write("calc", "good");
    for (fields, words) in [
        ("check = 'x', approve = true", "only one of"),
        ("check = ' '", "a command"),
        ("check = 3", "string"),
        ("review = 'gemini'", "`other`"),
        ("check = 'x', retries = 21", "at most 20"),
        ("check = 'x', retries = -1", "-1"),
        ("check = 'x', timeout = 0", "1 to 86400"),
        ("chek = 'x'", "chek"),
    ] {
        shop.base().write(".agenthub.toml", pipeline(&[SHIP, &format!("{{ name = 'test', {fields} }}")]));
        let message = shop.act("/gates/run", json!({})).fails(400, "EBADPIPELINE");
        assert!(message.contains(".agenthub.toml, line 4: ") && message.contains(words), "{message}");
    }
    shop.act("/land", json!({})).fails(400, "EBADPIPELINE");
    shop.act("/land", json!({"overrideGates": true})).ok();
    shop.base().write(".agenthub.toml", "");
    assert_eq!(shop.gates()["overrides"][0]["stages"], json!([".agenthub.toml"]));
}
