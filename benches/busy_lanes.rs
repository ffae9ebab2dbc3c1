//! Lanes that have each changed their own line of one lockfile, and keep editing their own files.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use walkdir::WalkDir;

use crate::measure::{Samples, heading, processor_seconds, verdict};
use crate::page::OpenPage;
use crate::support::{App, Lane, lines_with, poll, write};

const LOCKFILE: &str = "package-lock.json";
const LOCKFILE_LINES: usize = 10_000;
const EDIT_INTERVAL: Duration = Duration::from_secs(1);
const WARM_UP: Duration = Duration::from_secs(3);
const MEASURED: Duration = Duration::from_secs(10);
const LISTS: usize = 31;
const CONFLICT_ROUNDS: usize = 6;

struct Figures {
    list: Samples,
    forecast: Samples,
    cores: f64,
    growth: i64,
}

/// The lockfile, with the lines of some lanes changed in the way that `author` would.
fn lockfile(author: usize, lines_of: &[usize]) -> String {
    let line = |number: usize| {
        let is_changed = lines_of.iter().any(|lane| number == 100 + lane * 150);
        let version = if is_changed { format!("2.0.{author}") } else { "1.0.0".into() };
        format!("    \"node_modules/package-{number}\": {{ \"version\": \"{version}\" }},\n")
    };
    (0..LOCKFILE_LINES).map(line).collect()
}

fn own_file(number: usize) -> String {
    format!("src/{number}.rs")
}

fn bytes_in(directory: &Path) -> i64 {
    let files = WalkDir::new(directory).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len().cast_signed()).sum()
}

/// The edits are spread evenly over each second, as those of independent agents would be.
fn keep_editing(lanes: &[Lane], is_done: &AtomicBool) {
    for (edit, (number, lane)) in lanes.iter().enumerate().cycle().enumerate() {
        if is_done.load(Ordering::Relaxed) {
            return;
        }
        write(lane.cwd.join(own_file(number)), lines_with(&[(20, &format!("edit {edit}"))]));
        thread::sleep(EDIT_INTERVAL / lanes.len() as u32);
    }
}

/// Ends the edits even if a measurement panics.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The first lane takes the second's line too, and gives it back, in turn.
fn forecast_lag(page: &OpenPage, lane: &Lane) -> Samples {
    let mut lag = Samples::default();
    for round in 0..CONFLICT_ROUNDS {
        let collides = round % 2 == 0;
        write(lane.cwd.join(LOCKFILE), lockfile(0, if collides { &[0, 1] } else { &[0] }));
        let is_shown = || page.changes(lane)["conflicts"].to_string().contains(LOCKFILE) == collides;
        if lag.time(|| poll(|| is_shown().then_some(()))).is_none() {
            break;
        }
    }
    lag
}

fn measure(count: usize) -> Figures {
    let app = App::start();
    let repo = app.repo("repo");
    (0..count).for_each(|number| repo.write(&own_file(number), lines_with(&[])));
    repo.commit(LOCKFILE, &lockfile(0, &[]));
    let lanes: Vec<_> = (0..count).map(|number| app.worktree(&repo, &format!("Lane {number}"))).collect();

    let git_dir = repo.path.join(".git");
    let bytes_before = bytes_in(&git_dir);
    for (number, lane) in lanes.iter().enumerate() {
        write(lane.cwd.join(LOCKFILE), lockfile(number, &[number]));
    }
    let page = OpenPage::new(&app);
    page.wait_for_changes(&lanes);

    let is_done = AtomicBool::new(false);
    thread::scope(|scope| {
        let _stop = StopOnDrop(&is_done);
        scope.spawn(|| keep_editing(&lanes, &is_done));
        thread::sleep(WARM_UP);

        // Nothing is asked of the server meanwhile, so this is what it spends by itself.
        let began = Instant::now();
        let seconds_before = processor_seconds(app.pid());
        thread::sleep(MEASURED);
        let cores = (processor_seconds(app.pid()) - seconds_before) / began.elapsed().as_secs_f64();

        let mut list = Samples::default();
        for lane in lanes.iter().cycle().take(LISTS) {
            list.time(|| app.changes(lane, ""));
            thread::sleep(Duration::from_millis(100));
        }
        let forecast = forecast_lag(&page, &lanes[0]);
        Figures { list, forecast, cores, growth: bytes_in(&git_dir) - bytes_before }
    })
}

pub fn run() {
    let few = measure(5);
    let many = measure(50);
    heading(&["Busy lanes that all change one lockfile", "5 lanes", "50 lanes", "Target", ""]);

    let ratio = many.list.median() / few.list.median();
    println!("| REST: the changes | {} | {}, {ratio:.2}× | 2× | {} |", few.list, many.list, verdict(ratio <= 2.0));
    println!(
        "| An edit that begins or ends a conflict, to the forecast on a page's socket | {} | {} | 5 s | {} |",
        few.forecast,
        many.forecast,
        verdict(many.forecast.percentile(99) <= 5000.0)
    );
    println!(
        "| Cores used by the server and its gits | {:.2} | {:.2} | 0.25 | {} |",
        few.cores,
        many.cores,
        verdict(many.cores < 0.25)
    );
    println!(
        "| Growth of the repository's `.git` | {} bytes | {} bytes | none | {} |",
        few.growth,
        many.growth,
        verdict(few.growth <= 0 && many.growth <= 0)
    );
}
