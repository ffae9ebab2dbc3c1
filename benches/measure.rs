//! Timing, reading a process's use of the machine (on Linux), and printing the tables.

use std::fmt;
use std::time::{Duration, Instant};

/// Milliseconds.
#[derive(Default)]
pub struct Samples(Vec<f64>);

impl Samples {
    /// Times `work` once for each round.
    pub fn of<T>(rounds: usize, mut work: impl FnMut(usize) -> T) -> Self {
        let mut samples = Self::default();
        (0..rounds).for_each(|round| drop(samples.time(|| work(round))));
        samples
    }

    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let result = work();
        self.0.push(began.elapsed().as_secs_f64() * 1000.0);
        result
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[sorted.len() * percent / 100]
    }
}

/// The median, and the 95th percentile in brackets.
impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = [1.0, 100.0].iter().filter(|bound| self.median() < **bound).count();
        write!(f, "{:.decimals$} ({:.decimals$}) ms", self.median(), self.percentile(95))
    }
}

pub fn heading(columns: &[&str]) {
    println!("| {} |\n{}|", columns.join(" | "), "|---".repeat(columns.len()));
}

pub fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}

/// Numbers that differ from run to run, so that no input can be tuned to.
pub fn random(below: usize) -> usize {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) as usize % below
}

/// A process's memory: `Rss` counts shared pages whole, and `Pss` splits them among their users.
pub fn mebibytes(pid: u32, field: &str) -> f64 {
    let totals = std::fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap();
    let line = totals.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':')).unwrap();
    line.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
}

/// The processor time of a process and of the children that it has waited for.
pub fn processor_seconds(pid: u32) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    let ticks = status.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(4);
    ticks.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / 100.0
}

/// Waits until a process and its children have used next to no processor time for a while, but not for ever.
pub fn wait_until_idle(pid: u32) {
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(20) {
        let before = processor_seconds(pid);
        std::thread::sleep(Duration::from_secs(1));
        if processor_seconds(pid) - before < 0.015 {
            return;
        }
    }
}
