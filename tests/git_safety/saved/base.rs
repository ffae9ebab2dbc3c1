//! The steps that change the base: landings, and the user's own commits and rewrites.

use std::fs;

use serde_json::{Value, json};

use super::model::{Model, copy_path, differences};
use super::steps::{Landing, Rewrite};
use super::world::{Tip, World};
use crate::support::Moment;

const REFORMATTED: [&str; 2] = ["README", "a"];
const REFORMAT: &str = "for file in $(git diff --cached --name-only --diff-filter=AM -- README a); do
    perl -pi -e 'tr/a-z/A-Z/' $file && git add $file || exit
done";

/// Commits a new `diary`, or puts the old one back if git refuses.
const USERS_COMMIT: &str = "cd ~/shop; cp diary ~/old-diary; cp ~/new-diary diary
git commit --message diary diary || { cp ~/old-diary diary; exit 1; }";

impl World {
    pub fn land(&mut self, landing: &Landing) {
        let plan = self.app.plan(&self.lane);
        let request = |strategy| json!({"strategy": strategy, "largeFiles": "leave", "version": plan["version"]});
        let conflicts = self.model.merge().conflicts;
        if !conflicts.is_empty() || self.model.gains().is_empty() {
            let code = if conflicts.is_empty() { "ENOCHANGES" } else { "ECONFLICT" };
            let refusal = self.app.land(&self.lane, request("squash")).fails(409, code);
            return assert!(conflicts.iter().all(|path| refusal.contains(path)), "{refusal}");
        }

        let base_before = self.model.base.clone();
        match *landing {
            Landing::Plain(strategy) => self.land_as_planned(&plan, &request(strategy), None),
            Landing::Killed(strategy, moment) => self.land_as_planned(&plan, &request(strategy), Some(moment)),
            Landing::Reformatted => self.land_reformatted(&request("squash")),
            Landing::WhileTheUserCommits(strategy, moment) => {
                return self.land_during_commit(request(strategy), moment);
            }
        }
        self.tip = Some(Tip { is_landing: true, base_before });
        self.note_landing();
    }

    fn note_landing(&mut self) {
        self.checkpoints.iter_mut().for_each(|checkpoint| checkpoint.is_before_a_landing = true);
    }

    fn land_as_planned(&mut self, plan: &Value, request: &Value, kill: Option<Moment>) {
        self.carry_out("/land", request, kill, &[self.model.landed()]);

        let listing = self.repo().git("ls-tree -r -z main");
        for file in plan["files"].as_array().unwrap() {
            if let Some(id) = file["new_id"].as_str() {
                let entry = format!("{id}\t{}\0", file["path"].as_str().unwrap());
                assert!(listing.contains(&entry), "the base didn't gain {file}");
            }
        }
    }

    fn land_reformatted(&mut self, request: &Value) {
        let mut reformatted = self.model.clone();
        for path in self.model.gains().iter().filter(|path| REFORMATTED.contains(&path.as_str())) {
            if let Some(file) = reformatted.lane.get_mut(path) {
                file.bytes = file.bytes.to_ascii_uppercase().into();
            }
        }

        self.repo().hook("pre-commit", REFORMAT);
        self.carry_out("/land", request, None, &[reformatted.landed()]);
        self.repo().remove(".git/hooks/pre-commit");
    }

    fn land_during_commit(&mut self, request: Value, moment: Moment) {
        let diary = self.new_version("diary");
        fs::write(self.app.home.join("new-diary"), &diary.bytes).unwrap();
        let interruption = self.app.interrupt_at(moment, USERS_COMMIT);
        let reply = self.app.land(&self.lane, request);
        let interrupted = interruption.finish(&self.app);

        if reply.status == 200 {
            self.model = self.model.landed();
            self.note_landing();
        } else {
            let code = reply.json(409)["error"]["code"].take();
            assert!(interrupted.is_some() && (code == "ESTALE" || code == "EDIRTY"), "{}", reply.text());
        }
        if interrupted.is_some_and(|interrupted| interrupted.has_script_succeeded) {
            self.model.base.insert("diary".into(), diary);
        }
        self.tip = None;
    }

    pub fn commit_on_base(&mut self, path: &str) {
        let file = self.new_version(path);
        let repo = self.repo();
        repo.write(path, &file.bytes);
        repo.git(&format!("add {path}"));
        repo.git(&format!("commit --message {path} {path}"));

        self.tip = Some(Tip { is_landing: false, base_before: self.model.base.clone() });
        self.model.base.insert(path.into(), file);
    }

    pub fn rewrite_base(&mut self, rewrite: Rewrite) {
        let tip = self.tip.take();
        match (rewrite, tip) {
            (Rewrite::Reword, _) => drop(self.repo().git("commit --amend --only --message reworded")),
            (Rewrite::Rebase, _) => self.rebase_base(),
            (Rewrite::Rewind, Some(tip)) => self.rewind_base(tip),
            (Rewrite::Rewind, None) => {}
        }
    }

    /// Puts a colleague's commit under the base's newest one, as `git pull --rebase` does.
    fn rebase_base(&mut self) {
        let path = format!("colleague-{}", self.model.base.keys().filter(|path| path.starts_with("colleague")).count());
        let file = self.new_version(&path);
        self.repo().git("worktree add --detach ../rebase main^");
        let scratch = self.app.checkout(self.app.home.join("rebase"));
        scratch.commit(&path, str::from_utf8(&file.bytes).unwrap());
        scratch.git("cherry-pick --mainline 1 main");

        self.move_base(&scratch.git("rev-parse HEAD"));
        self.repo().git("worktree remove ../rebase");
        self.model.base.insert(path, file);
    }

    fn rewind_base(&mut self, tip: Tip) {
        self.move_base("main^");
        let Model { base, start, .. } = &mut self.model;
        let dropped = differences(base, &tip.base_before);
        *base = tip.base_before;
        if tip.is_landing {
            dropped.iter().for_each(|path| copy_path(base, start, path));
            self.note_landing();
        } else {
            // Without a commit in its place, git would hold that a lane with the dropped one has nothing to merge.
            self.commit_on_base("diary");
        }
    }

    fn move_base(&self, commit: &str) {
        // This unstages the user's edit, which is then staged again.
        self.repo().git(&format!("reset --keep {commit}"));
        self.make_users_edits();
    }

    pub fn collect_garbage(&self) {
        self.repo().git("reflog expire --expire=now --all");
        self.repo().git("gc --quiet --prune=now");
    }
}
