//! Landing one line in a repository of 50,000 files, beside git's own commit and squash.

use std::time::Duration;

use serde_json::json;

use crate::changes::{file_name, packed_repo};
use crate::measure::{Samples, heading, verdict, wait_until_idle};
use crate::support::{App, Lane, Repo, lines_with};
use crate::{busy_lanes, idle_lanes};

const FILES: usize = 50_000;
const ROUNDS: usize = 7;

/// A repository's own checkout, which is on `main`, and a worktree of it.
struct Pair<'a> {
    checkout: Repo<'a>,
    worktree: Repo<'a>,
}

impl Pair<'_> {
    /// Edits a line of the worktree, in a file that no other round touches.
    fn prepare(&self, number: usize, base: Base) {
        if base == Base::MovedWithHook {
            self.checkout.commit(&file_name(FILES - 1 - number), "moved\n");
        }
        self.worktree.write(&file_name(number), lines_with(&[(1, &format!("// {number}")), (20, "edited")]));
    }

    /// Until an index is refreshed, git reads every file that was written in the second of the checkout.
    fn refresh_indexes(&self) {
        self.checkout.git("status --short");
        self.worktree.git("status --short");
    }

    fn land_with_git(&self) {
        self.worktree.git("add --all");
        self.worktree.git("commit --quiet --message Work");
        self.checkout.git("merge --quiet --squash work");
        self.checkout.git("commit --quiet --message Landed");
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Unmoved,
    MovedWithHook,
}

fn checkout_on_main<'a>(app: &'a App, name: &str) -> Repo<'a> {
    let repo = packed_repo(app, name, FILES);
    repo.git("switch --quiet main");
    repo
}

fn compare(app: &App, lane: &Lane, ours: &Pair, theirs: &Pair, base: Base) {
    let (row, first_file) = match base {
        Base::Unmoved => ("No hooks", 0),
        Base::MovedWithHook => ("A pre-commit hook, and a base that has moved", ROUNDS),
    };
    let mut by_git = Samples::default();
    let mut by_agenthub = Samples::default();
    for number in first_file..first_file + ROUNDS {
        ours.prepare(number, base);
        by_agenthub.time(|| app.land(lane, json!({})).ok());
        assert!(ours.checkout.read(&file_name(number)).contains("edited"));
        // What the server does after its reply must not be counted against git.
        wait_until_idle(app.pid());

        theirs.prepare(number, base);
        by_git.time(|| theirs.land_with_git());
        theirs.worktree.git("reset --quiet --hard main");
    }
    let ratio = by_agenthub.median() / by_git.median();
    println!("| {row} | {by_git} | {by_agenthub}, {ratio:.2}× | 3× | {} |", verdict(ratio <= 3.0));
}

/// Each side has a repository of its own, so that neither moves the other's base.
fn one_line() {
    let app = App::start();
    let checkout = checkout_on_main(&app, "ours");
    let (lane, worktree) = app.branch_off(&checkout, "One line");
    let ours = Pair { checkout, worktree };

    let checkout = checkout_on_main(&app, "theirs");
    checkout.git("worktree add --quiet -b work ../theirs-work");
    let theirs = Pair { checkout, worktree: app.checkout(app.home.join("theirs-work")) };

    std::thread::sleep(Duration::from_secs(1));
    ours.refresh_indexes();
    theirs.refresh_indexes();

    heading(&["Landing one line in 50,000 files", "git's commit and squash", "AgentHub", "Target", ""]);
    compare(&app, &lane, &ours, &theirs, Base::Unmoved);
    ours.checkout.hook("pre-commit", "true");
    theirs.checkout.hook("pre-commit", "true");
    compare(&app, &lane, &ours, &theirs, Base::MovedWithHook);
}

pub fn run() {
    one_line();
    println!();
    busy_lanes::run();
    println!();
    idle_lanes::run();
}
