//! `agenthub usage` beside ccusage, on generated histories. The two take turns in every round.

use std::path::Path;

use serde_json::Value;

use crate::measure::{Samples, heading, random, verdict};
use crate::support::{App, Corpus, Ran, Truth, files_in, locate, read};

const ROUNDS: usize = 7;

/// A command's time and peak memory, round by round.
#[derive(Default)]
struct Runs {
    time: Samples,
    peaks: Vec<f64>,
}

impl Runs {
    fn add(&mut self, app: &App, program: &Path, args: &str) -> Value {
        let (mut command, peak) =
            (app.command(locate("time").expect("the benchmark needs GNU time")), app.home.join("peak"));
        command.args(["--format=%M", "--output"]).arg(&peak).arg(program).args(args.split(' ')).env("TZ", "UTC");
        let report = self.time.time(|| Ran::of(&mut command)).json();
        self.peaks.push(read(peak).trim().parse::<f64>().unwrap() / 1024.0);
        self.peaks.sort_by(f64::total_cmp);
        report
    }

    fn mebibytes(&self) -> f64 {
        self.peaks[self.peaks.len() / 2]
    }
}

/// Its files go when it does.
struct History {
    app: App,
    truth: Truth,
    size: String,
}

impl History {
    fn new(megabytes: f64) -> Self {
        let corpus = Corpus { seed: random(usize::MAX) as u64, bytes: (megabytes * 1e6) as usize, ..Corpus::default() };
        let app = App::builder();
        let truth = corpus.write(&app.home);
        // Or writing it out would go on during the rounds.
        rustix::fs::sync();
        let size = if megabytes < 1000.0 { format!("{megabytes} MB") } else { format!("{} GB", megabytes / 1000.0) };
        Self { app, truth, size }
    }

    /// Shows how much of a count's time is the disk's, if the files don't stay in the system's cache.
    fn read_through(&self) {
        files_in(&self.app.home).for_each(|file| _ = std::fs::read(file));
    }

    fn forget(&self) {
        if self.app.data.exists() {
            std::fs::remove_dir_all(&self.app.data).unwrap();
        }
    }

    fn count(&self, runs: &mut Runs) {
        let report = runs.add(&self.app, &self.app.bin.join("agenthub"), "usage --by day,model --json");
        assert!(Truth::in_report(&report) == self.truth, "the totals are wrong");
    }

    fn count_with_ccusage(&self, runs: &mut Runs) {
        let report =
            runs.add(&self.app, &locate("ccusage").expect("the benchmark needs ccusage"), "daily --offline --json");
        let days = report["daily"].to_string();
        assert!(days.contains("\"claude-") && days.contains("\"gpt-"), "ccusage left a tool out");
    }

    /// Returns the first counts.
    fn compare(&self, has_targets: bool) -> Runs {
        let [mut first, mut later, mut peer] = <[Runs; 3]>::default();
        for round in 0..ROUNDS {
            for is_ours in [round % 2 == 0, round % 2 == 1] {
                if is_ours {
                    self.forget();
                    self.count(&mut first);
                    self.count(&mut later);
                } else {
                    self.count_with_ccusage(&mut peer);
                }
            }
        }
        let share = |share: f64, one_in: u32| {
            let target = format!("1/{one_in} | {}", verdict(share * f64::from(one_in) <= 1.0));
            format!("{share:.3} | {}", if has_targets { &target } else { "|" })
        };
        for (name, runs, one_in) in [("A first count", &first, 2), ("A later one", &later, 20)] {
            let share = share(runs.time.median() / peer.time.median(), one_in);
            println!("| {name}, {} | {} | {} | {share} |", self.size, runs.time, peer.time);
        }
        let (ours, theirs) = (first.mebibytes(), peer.mebibytes());
        println!(
            "| The first's peak memory, {} | {ours:.1} MiB | {theirs:.1} MiB | {} |",
            self.size,
            share(ours / theirs, 3)
        );
        first
    }
}

pub fn run() {
    let megabytes = std::env::var("AGENTHUB_BENCH_MB").map_or(1000.0, |typed| typed.parse().expect("megabytes"));
    heading(&["`agenthub usage`", "AgentHub", "ccusage", "Share", "Target", ""]);
    History::new(megabytes / 100.0).compare(false);
    let history = History::new(megabytes);
    let usual = history.compare(true);

    let mut usual_reading = Samples::default();
    (0..3).for_each(|_| usual_reading.time(|| history.read_through()));

    println!();
    history.forget();
    crate::history::serve(history.app, &history.size);

    let (large, mut runs) = (History::new(megabytes * 10.0), Runs::default());
    let mut reading = Samples::default();
    for _ in 0..3 {
        reading.time(|| large.read_through());
        large.forget();
        large.count(&mut runs);
    }
    println!();
    heading(&["A first count", &history.size, &large.size, "Times", "At most 10"]);
    let times = |ratio: f64| format!("{ratio:.1} | {}", verdict(ratio <= 10.0));
    println!("| Time | {} | {} | {} |", usual.time, runs.time, times(runs.time.median() / usual.time.median()));
    println!(
        "| Only reading the files, on one thread | {usual_reading} | {reading} | {:.1} | |",
        reading.median() / usual_reading.median()
    );
    let (small, large) = (usual.mebibytes(), runs.mebibytes());
    println!("| Peak memory | {small:.1} MiB | {large:.1} MiB | {} |", times(large / small));
}
