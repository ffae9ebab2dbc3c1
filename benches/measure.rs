//! Timing, and printing the tables.

use std::fmt;
use std::time::Instant;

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

    fn percentile(&self, percent: usize) -> f64 {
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
