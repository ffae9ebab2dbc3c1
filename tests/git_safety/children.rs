//! Every child process is bounded: it has no terminal, its output is capped, it is shown, and it can be cancelled.

use std::fs;
use std::thread;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use serde_json::json;

use crate::support::{App, Lane, Ran, is_alive, wait_for, wait_until, write_script};

/// Notes its process, and runs for as long as the test's home is there. It ignores a polite request to end.
const NEVER_ENDS: &str = "trap '' TERM INT HUP; echo $$ >>~/stuck; while [ -d ~ ]; do sleep 0.1; done";

/// Waits until [`NEVER_ENDS`] runs, and returns its process.
#[track_caller]
fn stuck_process(app: &App) -> u32 {
    let first = || fs::read_to_string(app.home.join("stuck")).ok()?.split_once('\n')?.0.parse().ok();
    wait_for("the program that never ends", first)
}

/// Makes a request that gets stuck, and asserts that `cancel` ends both the request and the stuck program.
#[track_caller]
fn is_cancelled(app: &App, lane: &Lane, route: &str, cancel: impl FnOnce()) {
    thread::scope(|scope| {
        let request = scope.spawn(|| app.post(&lane.at(route), json!({})));
        let process = stuck_process(app);
        let operation = app.show(lane)["operation"].take();
        assert!(["kind", "step", "since"].iter().all(|field| !operation[field].is_null()), "{operation}");

        cancel();
        request.join().unwrap().fails(409, "ECANCELLED");
        wait_until("the stuck program to end", || !is_alive(process));
    });
}

fn cancel(app: &App, lane: &Lane) {
    app.delete(&lane.at("/operation")).ok();
    wait_until("the operation to go", || app.show(lane)["operation"].is_null());
}

#[test]
fn a_signing_program_cannot_ask_on_the_servers_terminal() {
    let terminal = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&terminal).unwrap();
    unlockpt(&terminal).unwrap();
    let device = ptsname(&terminal, Vec::new()).unwrap().into_string().unwrap();
    let app = App::builder().with_terminal(&device).with_programs(&["ps"]).serving();
    let servers_terminal = Ran::of(app.command("ps").args(["-o", "tty=", "-p", &app.pid().to_string()])).ok();
    assert!(device.ends_with(servers_terminal.trim()), "{servers_terminal} isn't {device}");

    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "the lane's\n");
    let ask = "(: </dev/tty) 2>/dev/null && : >~/had-terminal; echo 'no way to ask for the passphrase' >&2; exit 2";
    write_script(app.bin.join("gpg"), ask);
    repo.git("config commit.gpgSign true");

    let refusal = app.land(&lane, json!({})).fails(500, "EPROGRAM");
    assert!(!app.home.join("had-terminal").exists());
    assert!(refusal.contains("sign"), "{refusal}");
    assert_eq!([repo.git("rev-list --count main"), work.status()], ["1", "?? own"]);
}

#[test]
fn a_landing_whose_hook_never_ends_is_shown_and_can_be_cancelled() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "the lane's\n");
    let base = repo.commit("later", "the base's\n");
    let files = work.files();
    repo.hook("pre-commit", NEVER_ENDS);

    is_cancelled(&app, &lane, "/land", || cancel(&app, &lane));
    assert_eq!([repo.git("rev-parse main"), repo.status(), work.status()], [&base, "", "?? own"]);
    assert_eq!(work.files(), files);

    repo.hook("pre-commit", "");
    app.land(&lane, json!({})).ok();
}

#[test]
fn a_repo_lanes_commit_can_be_cancelled_from_the_command_line() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.adopt(&repo, "codex");
    repo.write("staged", "1\n");
    repo.git("add staged");
    repo.write("untracked", "2\n");
    repo.hook("commit-msg", NEVER_ENDS);

    is_cancelled(&app, &lane, "/land", || drop(app.cli(&["cancel", &lane.id.to_string()]).ok()));
    assert_eq!([repo.git("rev-list --count main"), repo.status()], ["1", "A  staged\n?? untracked"]);
    assert!(!repo.git_path("index.lock").exists());
}

#[test]
fn a_push_that_never_ends_can_be_cancelled() {
    let app = App::start();
    let repo = app.repo("shop");
    let origin = repo.add_origin();
    app.stub_gh();
    write_script(origin.path.join("hooks/pre-receive"), NEVER_ENDS);
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "the lane's\n");

    is_cancelled(&app, &lane, "/pull-request", || cancel(&app, &lane));
    assert_eq!(origin.branches(), ["main"]);
    assert_eq!(app.changed(&lane, ""), ["own"]);
}

#[test]
fn removing_a_lane_cancels_its_landing() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "the lane's\n");
    repo.commit("later", "the base's\n");
    let files = work.files();
    repo.hook("pre-commit", NEVER_ENDS);

    is_cancelled(&app, &lane, "/land", || drop(app.delete(&lane.at("?force=true")).ok()));
    assert!(!repo.has("own"));
    app.post(&format!("/api/trash/{}/restore", lane.id), json!({})).ok();
    assert_eq!(work.files(), files);
}

#[test]
fn a_stuck_landing_holds_up_no_other_lane_and_one_that_is_queued_can_be_cancelled() {
    let app = App::start();
    let repo = app.repo("shop");
    let [stuck, queued, bystander] = ["stuck", "queued", "bystander"].map(|title| {
        let (lane, work) = app.branch_off(&repo, title);
        work.write(title, title);
        lane
    });
    let (elsewhere, elsewhere_work) = app.branch_off(app.repo("blog"), "elsewhere");
    elsewhere_work.write("own", "the lane's\n");
    repo.commit("later", "the base's\n");
    repo.hook("pre-commit", &format!("[ -e stuck ] || exit 0\n{NEVER_ENDS}"));

    is_cancelled(&app, &stuck, "/land", || {
        app.land(&elsewhere, json!({})).ok();
        app.update(&bystander).ok();
        assert_eq!(app.changed(&bystander, ""), ["bystander"]);
        app.delete(&bystander.at("?force=true")).ok();
        app.branch_off(&repo, "newcomer");

        thread::scope(|scope| {
            let request = scope.spawn(|| app.land(&queued, json!({})));
            wait_until("the queue", || app.show(&queued)["landing"] == "queued");
            cancel(&app, &queued);
            request.join().unwrap().fails(409, "ECANCELLED");
        });
        cancel(&app, &stuck);
    });
    app.land(&queued, json!({})).ok();
    assert_eq!(repo.git("log --format=%s main"), "queued\nlater\nREADME");
}

#[test]
fn a_setup_that_never_ends_does_not_hold_up_a_removal() {
    let app = App::start();
    let repo = app.repo("shop");
    write_script(app.bin.join("install"), NEVER_ENDS);
    repo.commit(".agenthub.toml", "setup = 'install'");
    let (lane, _) = app.branch_off(&repo, "fix");
    app.trust(&lane);
    app.post(&lane.at("/start"), json!({})).ok();
    let process = stuck_process(&app);

    app.delete(&lane.at("?force=true")).ok();
    wait_until("the setup to end", || !is_alive(process));
}

#[test]
fn a_filter_that_never_ends_troubles_only_its_own_lane() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".gitattributes", "*.slow filter=slow\n");
    write_script(app.bin.join("never-ends"), NEVER_ENDS);
    repo.git("config filter.slow.clean never-ends");
    let (stuck, stuck_work) = app.branch_off(&repo, "stuck");
    let others = [app.branch_off(&repo, "neighbour"), app.branch_off(app.repo("blog"), "stranger")];
    let _page = app.socket("/api/events").unwrap();
    stuck_work.write("data.slow", "1\n");
    let process = stuck_process(&app);

    for (lane, work) in &others {
        work.write("own", "1\n2\n");
        wait_until("the other lane's count", || app.show(lane)["changes"]["added"] == 2);
    }
    assert!(is_alive(process), "the other lanes waited for the filter's time limit");

    wait_until("the problem", || !app.show(&stuck)["changes_problem"].is_null());
    wait_until("the filter to end", || !is_alive(process));
    assert!(others.iter().all(|(lane, _)| app.show(lane)["changes_problem"].is_null()));

    stuck_work.remove("data.slow");
    wait_until("the problem to go", || app.show(&stuck)["changes_problem"].is_null());
}

#[cfg(target_os = "linux")]
#[test]
fn a_hook_that_prints_without_measure_costs_little_memory_and_keeps_its_verdict() {
    let app = App::start();
    let peak_kilobytes = || -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", app.pid())).unwrap();
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "the lane's\n");
    repo.hook("pre-commit", "yes | head -c 400000000; echo 3 tests failed; exit 1");
    let before = peak_kilobytes();

    let refusal = app.land(&lane, json!({})).fails(500, "EPROGRAM");
    assert!(refusal.contains("3 tests failed") && refusal.len() < 100_000);
    let growth = peak_kilobytes() - before;
    assert!(growth < 100_000, "the server grew by {growth} kB");
}
