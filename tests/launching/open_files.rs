//! The server raises its own limit on open files, and leaves the user's to what runs in a pane.

use crate::support::App;

#[test]
fn many_tabs_fit_under_a_low_limit_which_agents_and_shells_keep() {
    let app = App::builder().with_few_open_files().serving();
    let _tabs: Vec<_> = (0..80).map(|_| app.socket("/api/events").unwrap()).collect();

    let (lane, agent) = app.running("claude");
    assert_eq!(app.ask(&agent, "ulimit -n"), "64");
    let mut shell = app.socket(&lane.at("/shell?cols=80&rows=24")).unwrap();
    shell.enter("echo limit $(ulimit -n)");
    shell.sees("limit 64");
}
