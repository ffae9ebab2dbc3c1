//! Whatever is done to a lane, and in any order, nothing that was reported saved becomes unreachable.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Agent, App, Dice, Lane, Repo};

/// `d` is by turns a file and a directory, and `local` is by turns ignored.
const PATHS: [&str; 6] = ["README", "a", "d", "d/inner", "ghi chú", "local"];
const STEPS: usize = 45;

/// Each file's one line.
type Files = BTreeMap<String, String>;

struct World<'a> {
    app: &'a App,
    repo: Repo<'a>,
    work: Repo<'a>,
    lane: Lane,
    agent: Option<Agent>,
    dice: Dice,
    /// Commits, each with files that it was reported to hold.
    saved: Vec<(String, Files)>,
}

impl World<'_> {
    fn on_disk(&self) -> Files {
        let line = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap().lines().last().unwrap().into();
        self.work.files().into_iter().map(|(path, (_, bytes))| (path, line(bytes))).collect()
    }

    fn not_ignored(&self) -> Files {
        let listed = self.work.git("ls-files -z --cached --others --exclude-standard");
        self.on_disk().into_iter().filter(|(path, _)| listed.split('\0').any(|one| one == path)).collect()
    }

    fn in_commit(&self, commit: &str) -> Files {
        let lines = self.repo.git(&format!("grep -z . {commit}"));
        let entries = lines.lines().map(|line| line[commit.len() + 1..].split_once('\0').unwrap());
        entries.map(|(path, line)| (path.into(), line.into())).collect()
    }

    fn note(&mut self, reply: &Value, files: Files) {
        self.saved.push((reply["commit"].as_str().unwrap().into(), files));
    }

    fn edit(&self) {
        let (path, directory) = (self.dice.pick(&PATHS), self.work.path.join("d"));
        let _ = fs::remove_file(self.work.path.join(path));
        if path == "d" {
            let _ = fs::remove_dir_all(directory);
        } else if path == "d/inner" {
            let _ = fs::remove_file(directory);
        }
        if self.dice.chance(0.8) {
            self.work.write(path, self.dice.hex(16) + "\n");
        }
        match self.dice.within(0, 7) {
            0 => self.work.write(".gitignore", self.dice.pick(&["local\n", "nothing\n"])),
            1 => drop(self.work.git("add --all")),
            2 => drop(self.work.commit("committed", &self.dice.hex(16))),
            _ => {}
        }
    }

    fn turn(&mut self) {
        let agent = self.agent.take().unwrap_or_else(|| self.app.launch(&self.lane, json!({})));
        let before = self.not_ignored();
        let [start, end] = self.app.turn(&self.lane, &agent, || self.edit());
        self.note(&start, before);
        self.note(&end, self.not_ignored());
        self.agent = Some(agent);
    }

    fn restore(&mut self) {
        let (all, mut before) = (self.app.checkpoints(&self.lane), self.on_disk());
        let target = &all[self.dice.within(0, all.len() - 1)];
        let undo = self.app.restore(&self.lane, target).ok()["undo"].take();
        let (after, wanted) = (self.on_disk(), self.in_commit(target["commit"].as_str().unwrap()));
        assert!(wanted.iter().all(|(path, line)| after.get(path) == Some(line)), "{wanted:?} in {after:?}");
        before.retain(|path, line| after.get(path) != Some(line));
        self.note(&undo, before);
    }

    fn land(&mut self) {
        let (before, files) = (self.on_disk(), self.not_ignored());
        let reply = self.app.land(&self.lane, json!({"strategy": self.dice.pick(&["squash", "merge"])}));
        if reply.status == 200 {
            self.note(&reply.ok(), files);
        } else {
            reply.fails(409, "ENOCHANGES");
        }
        assert_eq!((self.on_disk(), self.app.changed(&self.lane, "")), (before, vec![]));
        self.repo.commit(&format!("base-{}", self.dice.hex(8)), "the base's");
    }

    fn remove_and_bring_back(&mut self) {
        let state = || (self.work.files(), self.work.git("diff --cached"), self.app.checkpoints(&self.lane));
        let before = state();
        self.app.delete(&self.lane.at(&format!("?force=true&deleteBranch={}", self.dice.chance(0.5)))).ok();
        self.collect_garbage();
        self.app.post(&format!("/api/trash/{}/restore", self.lane.id), json!({})).ok();
        assert_eq!(state(), before);
        self.agent = None;
    }

    fn collect_garbage(&self) {
        self.repo.git("reflog expire --expire=now --all");
        self.repo.git("gc --quiet --prune=now");
    }
}

fn play(seed: u64) {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let mut world = World { app: &app, repo, work, lane, agent: None, dice: Dice::new(seed), saved: Vec::new() };
    world.turn();
    for step in 0..STEPS {
        let action = world.dice.pick(&["edit", "edit", "edit", "turn", "turn", "restore", "restore", "land", "remove"]);
        eprintln!("seed {seed}, step {step}: {action}");
        match action {
            "edit" => world.edit(),
            "turn" => world.turn(),
            "restore" => world.restore(),
            "land" => world.land(),
            _ => world.remove_and_bring_back(),
        }
    }
    world.collect_garbage();
    for (commit, files) in &world.saved {
        let held = world.in_commit(commit);
        assert!(files.iter().all(|(path, line)| held.get(path) == Some(line)), "{files:?} in {held:?}");
    }
    world.repo.git("fsck --no-reflogs");
}

/// `SEEDS=4,5,6` plays others.
#[test]
fn nothing_that_was_reported_saved_is_ever_lost() {
    std::env::var("SEEDS").unwrap_or("1,2,3".into()).split(',').for_each(|seed| play(seed.parse().unwrap()));
}

#[test]
fn checkpoints_go_only_when_the_lane_is_deleted_from_the_trash() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    let agent = app.launch(&lane, json!({}));
    let [_, end] = app.turn(&lane, &agent, || work.write("draft", "first try"));
    work.write("draft", "second try");
    app.delete(&lane.at("?force=true")).ok();
    repo.git("gc --prune=now");
    app.post(&format!("/api/trash/{}/restore", lane.id), json!({})).ok();
    assert_eq!((work.read("draft"), app.changed(&lane, "")), ("second try".into(), vec!["draft".into()]));
    app.restore(&lane, &end).ok();
    assert_eq!(work.read("draft"), "first try");

    app.delete(&lane.at("?force=true")).ok();
    app.delete("/api/trash").ok();
    assert_eq!(repo.git("for-each-ref refs/agenthub"), "");
}
