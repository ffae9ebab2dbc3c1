//! The steps that change the lane: edits, turns, updates, restores and removal.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use proptest::sample::Index;
use serde_json::{Value, json};

use super::model::{DUMP, File, LOCAL, Model, copy_path, differences};
use super::steps::{AfterRestore, Edit, Side};
use super::world::{Checkpoint, World, tree_on_disk};
use crate::support::Moment;

impl World {
    pub fn edit(&mut self, edit: &Edit) {
        match *edit {
            Edit::Write(path) => {
                let file = self.new_version(path);
                self.write(path, file);
            }
            Edit::Delete(path) => self.delete(path),
            Edit::ToggleExecutable => {
                if let Some(file) = self.model.lane.get("run").cloned() {
                    self.write("run", File { is_executable: !file.is_executable, ..file });
                }
            }
            Edit::IgnoreLocal(is_ignored) => {
                self.write(".gitignore", File::plain(if is_ignored { LOCAL } else { "nothing" }));
                self.edit(&Edit::Write(LOCAL));
            }
            Edit::GrowTrackedFile => self.write_large("data"),
            Edit::WriteDump => self.write_large(DUMP),
        }
    }

    fn write_large(&mut self, path: &str) {
        let file = self.new_version(path);
        self.write(path, File::plain([&file.bytes[..], &vec![0; 10_000_000]].concat()));
    }

    fn write(&mut self, path: &str, file: File) {
        match path {
            "d" => self.delete("d/inner"),
            "d/inner" => self.delete("d"),
            _ => {}
        }
        let mode = if file.is_executable { 0o755 } else { 0o644 };
        self.work().write(path, &file.bytes);
        fs::set_permissions(self.lane.cwd.join(path), Permissions::from_mode(mode)).unwrap();
        self.model.lane.insert(path.into(), file);
    }

    fn delete(&mut self, path: &str) {
        if self.model.lane.remove(path).is_some() {
            self.work().remove(path);
        }
        if path == "d/inner" && self.lane.cwd.join("d").is_dir() {
            fs::remove_dir(self.lane.cwd.join("d")).unwrap();
        }
    }

    /// Stages everything but the two files that may be meant to stay out. Naming an ignored file to git is an error,
    /// even to exclude it, so those are given as patterns.
    pub fn stage(&self) {
        self.work().git(&format!("add --all -- . :!*{DUMP} :!*{LOCAL}"));
    }

    pub fn commit(&self) {
        self.stage();
        self.work().git("commit --allow-empty --message work");
    }

    fn start_agent(&mut self) {
        if self.agent.is_none() {
            self.agent = Some(self.app.launch(&self.lane, json!({})));
        }
    }

    pub fn turn(&mut self, edits: &[Edit]) {
        self.start_agent();
        let start = self.app.begin_turn(&self.lane, self.agent.as_ref().unwrap());
        self.note_checkpoint(start);

        edits.iter().for_each(|edit| self.edit(edit));
        let end = self.app.end_turn(&self.lane, self.agent.as_ref().unwrap());
        self.check();
        self.note_checkpoint(end);
    }

    fn note_checkpoint(&mut self, reply: Value) {
        self.checkpoints.push(Checkpoint { reply, model: self.model.clone(), is_before_a_landing: false });
    }

    pub fn update(&mut self, side: Side, kill: Option<Moment>) {
        let mut merge = self.model.merge();
        if merge.conflicts.is_empty() {
            return self.carry_out("/update", &json!({}), kill, &[self.model.updated(&merge.tree)]);
        }
        self.app.update(&self.lane).fails(409, "ECONFLICT");
        self.check();

        self.start_agent();
        assert_eq!(self.app.begin_conflicting_update(&self.lane), json!(merge.conflicts));
        for path in &merge.conflicts {
            assert!(self.app.land(&self.lane, json!({"largeFiles": "leave"})).fails(409, "ECONFLICT").contains(path));
            let choice = match side {
                Side::Base => "base",
                Side::Lane => {
                    copy_path(&self.model.lane, &mut merge.tree, path);
                    "lane"
                }
                Side::Rewritten => {
                    let file = self.new_version(path);
                    self.work().write(path, &file.bytes);
                    merge.tree.insert(path.clone(), file);
                    "file"
                }
            };
            self.app.choose_side(&self.lane, path, choice);
        }
        self.model = self.model.updated(&merge.tree);
    }

    pub fn restore(&mut self, which: Index, after: AfterRestore) {
        if self.checkpoints.is_empty() {
            return;
        }
        let checkpoint = which.get(&self.checkpoints).clone();
        let kill = match after {
            // The model doesn't say what a lane's own work is once it has gone back to before one of its landings.
            _ if checkpoint.is_before_a_landing => return self.restore_and_undo(&checkpoint),
            AfterRestore::Undo => return self.restore_and_undo(&checkpoint),
            AfterRestore::Keep => None,
            AfterRestore::KillDuring(moment) => Some(moment),
        };

        let before = self.model.clone();
        let mut outcomes = vec![before.restored(&checkpoint.model)];
        if checkpoint.model.is_local_kept_out && checkpoint.model.lane.contains_key(LOCAL) {
            // The checkpoint doesn't hold the file that was there, so the present one may as well stay.
            let mut spared = outcomes[0].clone();
            copy_path(&before.lane, &mut spared.lane, LOCAL);
            outcomes.push(spared);
        }
        self.carry_out(&format!("/checkpoints/{}/restore", checkpoint.reply["id"]), &json!({}), kill, &outcomes);

        let counts = |model: &Model| model.work().contains_key(LOCAL);
        assert!(!counts(&self.model) || counts(&before) || counts(&checkpoint.model), "an ignored file became work");
    }

    fn restore_and_undo(&mut self, checkpoint: &Checkpoint) {
        let files = self.work().files();
        let work = self.model.work();
        let undo = self.app.restore(&self.lane, &checkpoint.reply).ok()["undo"].take();
        let mut wrong = differences(&tree_on_disk(&self.work()), &self.model.restored(&checkpoint.model).lane);
        wrong.retain(|path| path != LOCAL || checkpoint.model.work().contains_key(LOCAL));
        assert_eq!(wrong, [""; 0], "these files weren't restored");

        self.app.restore(&self.lane, &undo).ok();
        self.check();
        assert!(self.work().files() == files, "the undo changed a file's permissions");
        assert_eq!(self.model.work(), work, "the undo changed which files count");
    }

    pub fn remove_and_bring_back(&mut self, deletes_branch: bool) {
        self.app.stop(&self.lane);
        self.agent = None;
        let status = self.work().status();
        self.app.delete(&self.lane.at(&format!("?force=true&deleteBranch={deletes_branch}"))).ok();
        self.collect_garbage();

        self.app.post(&format!("/api/trash/{}/restore", self.lane.id), json!({})).ok();
        assert_eq!(self.work().status(), status);
    }

    /// Asserts that every turn's end can still be restored, once git has thrown away all that it may.
    pub fn check_every_checkpoint(&mut self) {
        self.collect_garbage();
        for checkpoint in self.checkpoints.clone().iter().filter(|one| one.reply["kind"] == "turn_end") {
            self.restore_and_undo(checkpoint);
        }
        self.repo().git("fsck --no-reflogs");
    }
}
