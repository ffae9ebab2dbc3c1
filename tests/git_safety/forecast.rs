//! The forecast holds up nothing, repeats no work, and notices a change however it comes.

use serde_json::{Value, json};

use crate::support::{App, Lane, Repo, lines_with, wait_until, write, write_script};

fn forecast(app: &App, lane: &Lane) -> Value {
    let mut changes = app.changes(lane, "waitForForecast=true");
    assert_eq!(changes["forecast_is_current"], true);
    changes["conflicts"].take()
}

/// Lanes that have each changed a different line of `lockfile`.
fn overlapping_lanes(app: &App, count: usize) -> Vec<(Lane, Repo<'_>)> {
    let repo = app.repo("shop");
    repo.commit("lockfile", &lines_with(&[]));
    let overlapping = |number| {
        let (lane, work) = app.branch_off(&repo, "fix");
        work.write("lockfile", lines_with(&[(3 * number, "bumped")]));
        (lane, work)
    };
    (1..=count).map(overlapping).collect()
}

#[test]
fn a_forecast_that_was_waited_for_is_for_the_files_as_they_are() {
    let app = App::start();
    let lanes = overlapping_lanes(&app, 2);
    let (lane, work) = &lanes[0];
    let (rival, _) = &lanes[1];
    app.changes(rival, "");
    assert_eq!(forecast(&app, lane), json!([]));

    work.write("lockfile", lines_with(&[(6, "the rival's line too")]));
    assert_eq!(forecast(&app, lane), json!([{"lane_id": rival.id, "paths": ["lockfile"]}]));
    work.write("lockfile", lines_with(&[]));
    assert_eq!(forecast(&app, lane), json!([]));
}

#[test]
fn the_list_of_changes_does_not_wait_for_another_lane() {
    let app = App::start();
    let lanes = overlapping_lanes(&app, 2);
    let (lane, work) = &lanes[0];
    let (_, slow_work) = &lanes[1];
    let hold = "echo >~/held; until [ -e ~/go ] || [ ! -d ~ ]; do sleep 0.02; done; cat";
    write_script(app.bin.join("hold"), hold);
    slow_work.git("config filter.slow.clean hold");
    let _page = app.socket("/api/events").unwrap();
    slow_work.write(".gitattributes", "*.slow filter=slow\n");
    slow_work.write("data.slow", "1\n");
    wait_until("the filter", || app.home.join("held").exists());

    work.write("own", "the lane's\n");
    assert_eq!(app.changed(lane, ""), ["lockfile", "own"]);
    assert!(app.show(&lanes[1].0)["changes_problem"].is_null(), "the list waited for the filter's time limit");
    write(app.home.join("go"), "");
}

/// The fewest calls to git that an edit outside the lockfile has cost, with this many lanes that overlap there.
fn cost_of_an_unrelated_edit(count: usize) -> usize {
    let app = App::start();
    let lanes = overlapping_lanes(&app, count);
    for (lane, _) in &lanes {
        app.changes(lane, "waitForForecast=true");
    }

    let (lane, work) = &lanes[0];
    app.note_git_calls();
    let cost = |round: usize| {
        app.git_calls();
        work.write("own", round.to_string());
        app.changes(lane, "waitForForecast=true");
        app.git_calls().len()
    };
    (0..5).map(cost).min().unwrap()
}

#[test]
fn an_overlap_that_has_not_changed_is_not_merged_again() {
    let with_few = cost_of_an_unrelated_edit(2);
    let with_many = cost_of_an_unrelated_edit(12);
    assert!(with_many < with_few + 8, "{with_few} calls with one rival, and {with_many} with eleven");
}

#[test]
fn a_moved_base_is_noticed_in_a_reftable_repository() {
    let app = App::start();
    let repo = app.checkout(app.directory("shop"));
    if repo.try_git("init --ref-format=reftable").code != Some(0) {
        return eprintln!("git has reftable only from 2.45 on");
    }
    repo.commit("README", "first\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    let _page = app.socket("/api/events").unwrap();
    work.write("README", "the lane's\n");
    wait_until("the lane's count", || app.show(&lane)["changes"]["added"] == 1);

    repo.commit("README", "the base's\n");
    let conflicts = json!([{"lane_id": null, "paths": ["README"]}]);
    wait_until("the conflict", || app.show(&lane)["changes"]["conflicts"] == conflicts);
    assert_eq!(app.show(&lane)["changes"]["behind"], true);

    repo.git("reset --hard main^");
    app.land(&lane, json!({})).ok();
    assert_eq!([repo.read("README"), repo.status()], ["the lane's\n", ""]);
}

/// The server takes at most a quarter of the watches that Linux allows a user, so this lane alone uses up its share.
#[cfg(target_os = "linux")]
#[test]
fn an_idle_lanes_counts_stay_right_when_a_flood_of_directories_has_used_up_the_watches() {
    let limit: usize =
        std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").unwrap().trim().parse().unwrap();
    let app = App::start();
    let repo = app.repo("shop");
    let (crowded, crowded_work) = app.branch_off(&repo, "crowded");
    for number in 0..=limit / 4 {
        std::fs::create_dir_all(crowded_work.path.join(format!("empty/{}/{number}", number / 1000))).unwrap();
    }
    let _page = app.socket("/api/events").unwrap();

    // The first edit in each place may be found by a look that was due anyway.
    for lines in 1..=3 {
        for number in [0, limit / 4] {
            let edit = "line\n".repeat(lines);
            crowded_work.write(&format!("empty/{}/{number}/file", number / 1000), edit);
            let added = 2 * lines - usize::from(number == 0);
            wait_until("the lane's count", || app.show(&crowded)["changes"]["added"] == added);
        }
    }
}
