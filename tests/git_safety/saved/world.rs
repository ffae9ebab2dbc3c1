//! A real server, repository and lane beside their model, and the comparison of the two.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::model::{DUMP, File, LOCAL, Model, Tree};
use super::steps::{Edit, Step};
use crate::support::{Agent, App, Lane, Moment, Repo, paths_of, poll};

/// What the user has in the checkout and hasn't committed. `mine` also has a staged version.
const USERS_FILES: [(&str, &str); 2] = [("mine", "edited\r\n"), ("notes", "untracked\n")];
const USERS_STATUS: &str = "MM mine\n?? notes";

pub struct World {
    pub app: App,
    source: PathBuf,
    pub lane: Lane,
    pub agent: Option<Agent>,
    pub model: Model,
    pub checkpoints: Vec<Checkpoint>,
    /// The base's newest commit, if the user may still rewind it.
    pub tip: Option<Tip>,
    /// How many versions of files have been made, which keeps each one unlike the rest.
    versions: usize,
}

#[derive(Clone)]
pub struct Checkpoint {
    pub reply: Value,
    pub model: Model,
    /// Whether the lane has landed since, or had a landing undone.
    pub is_before_a_landing: bool,
}

pub struct Tip {
    pub is_landing: bool,
    pub base_before: Tree,
}

pub fn tree_on_disk(checkout: &Repo) -> Tree {
    let file = |(mode, bytes): (u32, Vec<u8>)| File { is_executable: mode & 0o100 != 0, bytes: bytes.into() };
    checkout.files().into_iter().map(|(path, found)| (path, file(found))).collect()
}

impl World {
    pub fn new() -> Self {
        let app = App::start();
        let repo = app.repo("shop");
        for path in ["a", "run", "data", "diary"] {
            repo.write(path, format!("the first {path}\n"));
        }
        repo.write("image", "\0the first image");
        repo.commit("mine", "committed\n");
        let base = tree_on_disk(&repo);
        let (lane, _) = app.branch_off(&repo, "fix");
        let source = repo.path;

        let model = Model { start: base.clone(), lane: base.clone(), base, is_local_kept_out: false };
        let world = Self { app, source, lane, agent: None, model, checkpoints: Vec::new(), tip: None, versions: 0 };
        world.make_users_edits();
        world
    }

    pub fn repo(&self) -> Repo<'_> {
        self.app.checkout(&self.source)
    }

    pub fn work(&self) -> Repo<'_> {
        self.app.checkout(&self.lane.cwd)
    }

    pub fn make_users_edits(&self) {
        let repo = self.repo();
        repo.write("mine", "staged\n");
        repo.git("add mine");
        for (path, contents) in USERS_FILES {
            repo.write(path, contents);
        }
    }

    pub fn new_version(&mut self, path: &str) -> File {
        self.versions += 1;
        let binary_mark = if path == "image" { "\0" } else { "" };
        File::plain(format!("{binary_mark}{path} {}\n", self.versions))
    }

    pub fn play(&mut self, step: &Step) {
        match step {
            Step::Edit(edit) => self.edit(edit),
            Step::Turn(edits) => self.turn(edits),
            Step::Stage => self.stage(),
            Step::Commit => self.commit(),
            Step::BaseCommit(path) => self.commit_on_base(path),
            Step::Collide(path) => {
                self.edit(&Edit::Write(path));
                self.commit_on_base(path);
            }
            Step::Land(landing) => self.land(landing),
            Step::Update(side, kill) => self.update(*side, *kill),
            Step::Restore(checkpoint, after) => self.restore(*checkpoint, *after),
            Step::RewriteBase(rewrite) => self.rewrite_base(*rewrite),
            Step::RemoveAndBringBack { deletes_branch } => self.remove_and_bring_back(*deletes_branch),
            Step::CollectGarbage => self.collect_garbage(),
        }
        self.check();
    }

    /// Asserts that the model describes the world.
    #[track_caller]
    pub fn check(&mut self) {
        let expected = [self.model.clone()];
        self.becomes_one_of(&expected);
    }

    /// Asserts that one of these models describes the world, and goes on with that one.
    #[track_caller]
    pub fn becomes_one_of(&mut self, candidates: &[Model]) {
        match self.first_match(candidates) {
            Ok((_, model)) => self.model = model,
            Err(mismatches) => panic!("{mismatches}"),
        }
    }

    /// Posts to one of the lane's routes, with a kill if one is given. Afterwards the request has had its effect, which
    /// is one of `outcomes`: if the next start undoes it, it is made again.
    #[track_caller]
    pub fn carry_out(&mut self, route: &str, request: &Value, kill: Option<Moment>, outcomes: &[Model]) {
        let path = self.lane.at(route);
        if let Some(moment) = kill {
            let kill = self.app.kill_at(moment);
            if let Ok(reply) = self.app.try_send("POST", &path, &request.to_string()) {
                reply.ok();
            }
            let is_undone = kill.finish(&self.app).is_some() && self.restart_and_find_undone(outcomes);
            if !is_undone {
                return self.becomes_one_of(outcomes);
            }
        }
        self.app.post(&path, request.clone()).ok();
        self.becomes_one_of(outcomes);
    }

    #[track_caller]
    fn restart_and_find_undone(&mut self, outcomes: &[Model]) -> bool {
        self.app.restart();
        let candidates = [std::slice::from_ref(&self.model), outcomes].concat();
        let is_idle = || self.app.show(&self.lane)["operation"].is_null();
        let recovered = poll(|| is_idle().then(|| self.first_match(&candidates).ok()).flatten());
        let Some((position, _)) = recovered else {
            panic!("neither undone nor finished: {:?}", self.first_match(&candidates).err());
        };
        position == 0
    }

    /// The first model that describes the world and its position, or else how each of them differs.
    fn first_match(&self, candidates: &[Model]) -> Result<(usize, Model), String> {
        let plan = self.app.plan(&self.lane);
        let is_local_kept_out = self.is_local_kept_out(&plan);
        let mut mismatches = Vec::new();
        for (position, candidate) in candidates.iter().enumerate() {
            let model = Model { is_local_kept_out, ..candidate.clone() };
            match self.compare_files(&model).and_then(|()| compare_plan(&plan, &model)) {
                Ok(()) => return Ok((position, model)),
                Err(mismatch) => mismatches.push(mismatch),
            }
        }
        Err(mismatches.join("\n"))
    }

    /// This is the one fact that the model takes from outside, since it turns on what git's index holds.
    fn is_local_kept_out(&self, plan: &Value) -> bool {
        let stays = paths_of(&plan["stays"]);
        assert!(stays.iter().all(|path| path == LOCAL), "{stays:?}");
        let listed = self.work().git(&format!("ls-files --cached --others --exclude-standard {LOCAL}"));
        listed.is_empty() || !stays.is_empty()
    }

    fn compare_files(&self, model: &Model) -> Result<(), String> {
        let repo = self.repo();
        let mut checkout = model.base.clone();
        checkout.extend(USERS_FILES.map(|(path, contents)| (path.into(), File::plain(contents))));

        compare("the lane's files", tree_on_disk(&self.work()), model.lane.clone())?;
        compare("the user's files", tree_on_disk(&repo), checkout)?;
        // With the files right, this status shows that the base's commit and the user's index are right too.
        compare("the user's status", repo.status().as_str(), USERS_STATUS)?;
        compare("what the user has staged", repo.git("show :mine").as_str(), "staged")
    }
}

fn compare_plan(plan: &Value, model: &Model) -> Result<(), String> {
    let conflicts = model.merge().conflicts;
    let large: Vec<_> = model.lane.keys().filter(|path| *path == DUMP).collect();
    compare("the plan's conflicts", &plan["conflicts"], &json!(conflicts))?;
    compare("the plan's large files", &plan["large"], &json!(large))?;
    if !conflicts.is_empty() {
        return Ok(());
    }

    let mut planned = paths_of(&plan["files"]);
    planned.sort();
    compare("the plan's files", planned, model.gains())
}

fn compare<T: PartialEq + std::fmt::Debug>(what: &str, found: T, expected: T) -> Result<(), String> {
    if found == expected {
        return Ok(());
    }
    Err(format!("{what}:\n   found {found:?}\nexpected {expected:?}"))
}
