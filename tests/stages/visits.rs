//! Pipelines, a lane's stage, and the time that it spends in each.

use agenthub_app::model::Time;
use serde_json::{Value, json};

use crate::support::{App, Lane, wait_until};

fn enter(app: &App, lane: &Lane, stage: &str) -> Value {
    app.post(&lane.at("/stage"), json!({"stage": stage})).ok()["lane"].take()
}

fn since(lane: &Value) -> Time {
    serde_json::from_value(lane["stage_since"].clone()).unwrap()
}

#[test]
fn a_stage_must_be_one_of_the_lanes_pipeline() {
    let app = App::start();
    let pipelines = app.get("/api/pipelines").list("pipelines");
    assert_eq!(pipelines[0], json!({"name": "default", "stages": ["plan", "implement", "test", "review", "ship"]}));
    let lane = app.lane("claude");
    for request in [json!({"stage": "reproduce"}), json!({"stage": ""}), json!({})] {
        assert!(app.post(&lane.at("/stage"), request).fails(400, "EBADSTAGE").contains("plan, implement"));
    }
    assert_eq!(enter(&app, &lane, " Review ")["stage"], "review");
}

#[test]
fn the_visits_to_a_stage_add_up_and_survive_a_restart() {
    let mut app = App::start();
    let lane = app.lane("claude");
    let mut millis = 0;
    for _ in 0..2 {
        let entered = since(&enter(&app, &lane, "plan"));
        wait_until("the clock", || Time::now().0 > entered.0 + 600);
        assert_eq!(since(&enter(&app, &lane, "plan")), entered, "staying began a new visit");
        app.restart();
        millis += since(&enter(&app, &lane, "test")).0 - entered.0;
    }
    let stages = app.show(&lane)["stages"].take();
    assert_eq!(stages[0], json!({"name": "plan", "seconds": millis / 1000}));
    assert_eq!(stages[1], json!({"name": "implement", "seconds": null}));
}

#[test]
fn another_pipeline_keeps_the_stage_only_if_it_has_it() {
    let app = App::start();
    let lane = app.lane("claude");
    let switch = |pipeline| app.patch(&lane.at(""), json!({"pipeline": pipeline})).ok()["lane"].take();
    let entered = since(&enter(&app, &lane, "test"));
    assert_eq!(since(&switch("bugfix")), entered);
    enter(&app, &lane, "reproduce");
    let back = switch("default");
    assert!(back["stage"].is_null() && back["stage_since"].is_null(), "{back}");
}
