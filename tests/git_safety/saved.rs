//! Whatever is done to a lane and its base, and in any order, the files are those that a plain model expects.

mod base;
mod lane;
mod model;
mod steps;
mod world;

use proptest::collection::vec;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use serde_json::json;

use self::world::World;
use crate::support::App;

fn setting<T: std::str::FromStr>(variable: &str, default: T) -> T {
    let Ok(text) = std::env::var(variable) else { return default };
    text.parse().unwrap_or_else(|_| panic!("{variable} isn't a number"))
}

/// `CASES` plays more, `SEED` plays others, and `SHRINK_SECONDS` gives a failure longer to shrink.
#[test]
fn the_base_gains_what_the_plan_showed_and_no_file_is_lost() {
    let config = Config {
        cases: setting("CASES", 8),
        rng_seed: RngSeed::Fixed(setting("SEED", 1)),
        max_shrink_time: setting("SHRINK_SECONDS", 120) * 1000,
        max_shrink_iters: 10_000,
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&vec(steps::any_step(), 1..40), |steps| {
        eprintln!("A new case:");
        let mut world = World::new();
        for step in &steps {
            eprintln!("  {step:?}");
            world.play(step);
        }
        world.check_every_checkpoint();
        Ok(())
    });
    if let Err(TestError::Fail(reason, steps)) = &outcome {
        let steps: Vec<_> = steps.iter().map(|step| format!("  {step:?}")).collect();
        panic!("{reason}\n\nThe shortest failing case that was found:\n{}", steps.join("\n"));
    }
    outcome.unwrap();
}

#[test]
fn checkpoints_go_only_when_the_lane_is_deleted_from_the_trash() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let agent = app.launch(&lane, json!({}));
    let [_, end] = app.turn(&lane, &agent, || work.write("draft", "first try"));
    work.write("draft", "second try");
    app.delete(&lane.at("?force=true")).ok();
    repo.git("gc --prune=now");
    app.post(&format!("/api/trash/{}/restore", lane.id), json!({})).ok();
    assert_eq!((work.read("draft"), app.changed(&lane, "")), ("second try".into(), vec!["draft".into()]));
    app.restore(&lane, &end).ok();
    assert_eq!(work.read("draft"), "first try");

    app.delete(&lane.at("?force=true")).ok();
    app.delete("/api/trash").ok();
    assert_eq!(repo.git("for-each-ref refs/agenthub"), "");
}
