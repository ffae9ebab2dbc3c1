//! A landing, a commit, an update or a restore that a kill cuts off is finished or undone at the next start.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::support::{App, Lane, Moment, Repo, is_alive, poll, read, wait_until, write};

/// A lane that is ready for the request that will be cut off.
struct Scene {
    source: PathBuf,
    lane: Lane,
    route: String,
    request: Value,
}

/// What the user can see of a checkout. It holds no commit's id, so that two scenes can be compared.
#[derive(Debug, PartialEq)]
struct Checkout {
    files: BTreeMap<String, (u32, String)>,
    /// The branch, and how the index and the files differ from it.
    status: String,
    /// The tree and the subject of each commit on that branch and on `main`, sorted.
    history: Vec<String>,
}

/// What can be seen without the server.
#[derive(Debug, PartialEq)]
struct Disk {
    source: Checkout,
    lane: Checkout,
    /// Locks, merges under way and worktrees.
    git_files: Vec<String>,
}

#[derive(Debug, PartialEq)]
struct State {
    disk: Disk,
    changed: Value,
    unresolved: Value,
}

impl Checkout {
    fn of(repo: &Repo) -> Self {
        let files = repo.files().into_iter().map(|(path, (mode, bytes))| (path, (mode, without_labels(&bytes))));
        let mut history: Vec<_> = repo.git("log --format=%T%x20%s HEAD main").lines().map(String::from).collect();
        history.sort();
        Self { files: files.collect(), status: repo.git("--no-optional-locks status --short --branch"), history }
    }
}

/// The text without the labels of conflict markers, which may name commits.
fn without_labels(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let lines = text.split_inclusive('\n');
    lines.map(|line| if line.starts_with(['<', '>', '|']) { &line[..1] } else { line }).collect()
}

fn git_files(source: &Path) -> Vec<String> {
    let entries = WalkDir::new(source.join(".git")).sort_by_file_name().into_iter().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.filter(|name| name.ends_with(".lock") || name == "MERGE_HEAD" || name == "gitdir").collect()
}

impl Scene {
    /// A repository in which the user has a staged and an unstaged edit, and a lane with three kinds of change.
    fn new(app: &App, route: &str) -> Self {
        let repo = new_repo(app);
        let (lane, work) = app.branch_off(&repo, "fix");
        work.commit("committed", "the lane's\n");
        work.write("README", "the lane's\n");
        work.write("deep/pending", "the lane's\n");
        work.remove("doomed");

        repo.write("mine", "staged\n");
        repo.git("add mine");
        repo.write("mine", "edited\n");
        Self { source: repo.path, lane, route: route.into(), request: json!({}) }
    }

    fn with_request(self, request: Value) -> Self {
        Self { request, ..self }
    }

    fn with_hook(self, app: &App) -> Self {
        app.checkout(&self.source).hook("pre-commit", "git diff --cached --check");
        self
    }

    fn with_base_commit(self, app: &App, file: &str) -> Self {
        let repo = app.checkout(&self.source);
        repo.write(file, "the base's\n");
        repo.git(&format!("add {file}"));
        repo.git(&format!("commit --message later {file}"));
        self
    }

    fn disk(&self, app: &App) -> Disk {
        Disk {
            source: Checkout::of(&app.checkout(&self.source)),
            lane: Checkout::of(&app.checkout(&self.lane.cwd)),
            git_files: git_files(&self.source),
        }
    }

    fn state(&self, app: &App) -> State {
        let mut changes = app.changes(&self.lane, "");
        let files = changes["files"].as_array().unwrap();
        let changed = files.iter().map(|file| json!([file["path"], file["status"]])).collect();
        State { disk: self.disk(app), changed, unresolved: changes["unresolved"].take() }
    }

    /// Sends the request, which the server doesn't answer if it is killed first.
    fn send(&self, app: &App) {
        if let Ok(reply) = app.try_send("POST", &self.lane.at(&self.route), &self.request.to_string()) {
            reply.ok();
        }
    }

    fn remove(self, app: &App) {
        app.delete(&self.lane.at("?force=true")).ok();
    }
}

fn new_repo(app: &App) -> Repo<'_> {
    let directory = tempfile::Builder::new().prefix("shop").tempdir_in(&app.home).unwrap().keep();
    let repo = app.checkout(directory);
    repo.git("init");
    repo.write("doomed", "to be deleted\n");
    repo.commit("README", "first\n");
    repo
}

/// Kills the server during one request after another, and compares each result with that of a request left in peace.
struct Countdown<F> {
    app: App,
    prepare: F,
    scene: Scene,
    undone: State,
    finished: State,
}

/// How far a request had come when the server was killed.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    NothingTouched,
    Halfway,
    AllChanged,
    /// The request made too few calls to git for the kill to happen.
    Answered,
}

impl<F: Fn(&App) -> Scene> Countdown<F> {
    fn new(prepare: F) -> Self {
        let app = App::start();
        let example = prepare(&app);
        let undone = example.state(&app);
        example.send(&app);
        let finished = example.state(&app);
        assert_ne!(finished, undone);
        example.remove(&app);

        let scene = prepare(&app);
        assert_eq!(scene.state(&app), undone);
        Self { app, prepare, scene, undone, finished }
    }

    fn kill_at(&mut self, moment: Moment) -> Progress {
        let kill = self.app.kill_at(moment);
        self.scene.send(&self.app);
        let Some(killed) = kill.finish(&self.app) else {
            assert_eq!(self.scene.state(&self.app), self.finished);
            self.start_over();
            return Progress::Answered;
        };
        let progress = match self.scene.disk(&self.app) {
            disk if disk == self.undone.disk => Progress::NothingTouched,
            disk if disk == self.finished.disk => Progress::AllChanged,
            _ => Progress::Halfway,
        };
        self.app.restart();

        // A request that was undone is made again in the next round, which shows that nothing stands in its way.
        if self.recovered_state(&format!("{moment:?}, {}", killed.call)) == self.finished {
            self.start_over();
        }
        progress
    }

    fn start_over(&mut self) {
        let next = (self.prepare)(&self.app);
        std::mem::replace(&mut self.scene, next).remove(&self.app);
        self.app.changes(&self.scene.lane, "");
    }

    #[track_caller]
    fn recovered_state(&self, context: &str) -> State {
        let state = || self.scene.state(&self.app);
        let is_idle = || self.app.show(&self.scene.lane)["operation"].is_null();
        let recovered = poll(|| is_idle().then(state).filter(|state| *state == self.undone || *state == self.finished));
        recovered.unwrap_or_else(|| {
            panic!("{context}\nleft {:?}\n\nundone is {:?}\n\nfinished is {:?}", state(), self.undone, self.finished)
        })
    }
}

/// Most calls only read, so every fifth is tried first, and then all those in a stretch where the disk changes.
/// `KILL_STRIDE=1` tries every one.
fn survives_a_kill_at_each_git_call(prepare: impl Fn(&App) -> Scene) {
    let stride = std::env::var("KILL_STRIDE").map_or(5, |stride| stride.parse().unwrap());
    let mut countdown = Countdown::new(prepare);
    let mut before = Progress::NothingTouched;
    for last in (stride..).step_by(stride) {
        let after = countdown.kill_at(Moment::AfterCall(last));
        let is_past_the_change = before == Progress::AllChanged && after == Progress::Answered;
        if after == Progress::Halfway || (after != before && !is_past_the_change) {
            for call in last + 1 - stride..=last {
                // The server also changes files between its calls, so both sides of each are tried.
                countdown.kill_at(Moment::BeforeCall(call));
                if call < last {
                    countdown.kill_at(Moment::AfterCall(call));
                }
            }
        }
        if after == Progress::Answered {
            return assert!(last > stride, "no call to git was seen");
        }
        before = after;
    }
}

#[test]
fn a_squash_with_a_hook_onto_a_moved_base_survives_a_kill_at_each_git_call() {
    survives_a_kill_at_each_git_call(|app| Scene::new(app, "/land").with_base_commit(app, "later").with_hook(app));
}

#[test]
fn a_merge_into_a_moved_base_that_is_not_checked_out_survives_a_kill_at_each_git_call() {
    survives_a_kill_at_each_git_call(|app| {
        let scene = Scene::new(app, "/land").with_base_commit(app, "later");
        app.checkout(&scene.source).git("switch --create other");
        scene.with_request(json!({"strategy": "merge"}))
    });
}

fn repo_lane(app: &App) -> Scene {
    let repo = new_repo(app);
    repo.write("README", "staged\n");
    repo.git("add README");
    repo.write("README", "edited\n");
    repo.write("untracked", "new\n");
    let lane = app.adopt(&repo, "codex");
    Scene { source: repo.path, lane, route: "/land".into(), request: json!({"message": "Commit"}) }
}

#[test]
fn a_repo_lanes_commit_survives_a_kill_at_each_git_call() {
    survives_a_kill_at_each_git_call(|app| repo_lane(app).with_hook(app));
}

#[test]
fn a_clean_update_survives_a_kill_at_each_git_call() {
    survives_a_kill_at_each_git_call(|app| Scene::new(app, "/update").with_base_commit(app, "later"));
}

#[test]
fn a_conflicting_update_survives_a_kill_at_each_git_call() {
    survives_a_kill_at_each_git_call(|app| {
        let scene = Scene::new(app, "/update").with_base_commit(app, "later").with_base_commit(app, "README");
        scene.with_request(json!({"resolve": true}))
    });
}

#[test]
fn a_restore_to_before_an_update_survives_a_kill_at_each_git_call() {
    survives_a_kill_at_each_git_call(|app| {
        let scene = Scene::new(app, "/update").with_base_commit(app, "later");
        scene.send(app);
        write(scene.lane.cwd.join("README"), "edited since\n");
        let checkpoint = app.checkpoints(&scene.lane).remove(0);
        Scene { route: format!("/checkpoints/{}/restore", checkpoint["id"]), ..scene }
    });
}

/// Kills the server from the pre-commit hook. The hook, and the git that runs it, go on after the next start.
fn survives_a_git_that_outlives_the_server(prepare: impl Fn(&App) -> Scene) {
    let mut countdown = Countdown::new(prepare);
    let app = &mut countdown.app;
    let kill = format!("rm $0; echo $PPID >~/git-pid; kill -KILL {}", app.pid());
    let wait = "until [ -e ~/go ] || [ ! -d ~ ]; do sleep 0.02; done";
    app.checkout(&countdown.scene.source).hook("pre-commit", &format!("{kill}\n{wait}"));
    countdown.scene.send(app);
    app.restart();

    write(app.home.join("go"), "");
    let git = read(app.home.join("git-pid")).trim().parse().unwrap();
    wait_until("git to end", || !is_alive(git));
    if countdown.recovered_state("in the hook") == countdown.undone {
        countdown.scene.send(&countdown.app);
    }
    assert_eq!(countdown.scene.state(&countdown.app), countdown.finished);
}

#[test]
fn a_repo_lanes_commit_survives_a_kill_while_its_hook_runs() {
    survives_a_git_that_outlives_the_server(repo_lane);
}

#[test]
fn a_landing_survives_a_kill_while_its_hook_runs() {
    survives_a_git_that_outlives_the_server(|app| Scene::new(app, "/land").with_base_commit(app, "later"));
}

#[test]
fn what_the_user_edits_before_the_next_start_survives_a_kill_at_each_git_call() {
    let prepare = |app: &App| Scene::new(app, "/land").with_base_commit(app, "later").with_hook(app);
    let mut app = App::start();
    let mut scene = prepare(&app);
    let untouched = scene.disk(&app);
    for call in 1.. {
        let kill = app.kill_at(Moment::AfterCall(call));
        scene.send(&app);
        let Some(killed) = kill.finish(&app) else { break };
        if scene.disk(&app) == untouched {
            app.restart();
            if scene.state(&app).disk != untouched {
                std::mem::replace(&mut scene, prepare(&app)).remove(&app);
            }
            continue;
        }

        let edited = [scene.source.join("README"), scene.lane.cwd.join("README"), scene.lane.cwd.join("later")];
        edited.iter().for_each(|file| write(file, "written since the kill\n"));
        app.restart();
        wait_until("the recovery", || git_files(&scene.source) == untouched.git_files);
        wait_until("the lane", || app.show(&scene.lane)["operation"].is_null());

        let context = format!("after call {call}, {}", killed.call);
        for file in edited {
            assert_eq!(read(&file), "written since the kill\n", "{file:?} {context}");
        }
        assert_eq!(app.checkout(&scene.source).git("diff --cached --name-only"), "mine", "{context}");
        std::mem::replace(&mut scene, prepare(&app)).remove(&app);
    }
}
