//! The commits of a landing: the one that the base gets, and the one that says in the lane what has landed.

use std::collections::HashSet;
use std::slice::from_ref;

use super::committer::{Committer, LaneFiles};
use super::plan::{Plan, refuse_private_in_history};
use super::rewrites::carried_back;
use crate::hub::changes::origin::Base;
use crate::hub::git::covering;
use crate::hub::git::files::has_file;
use crate::hub::home::text;
use crate::model::{Error, Names, Result, Strategy};

pub struct Commits {
    pub on_base: String,
    /// On top of the lane's HEAD, or that itself. It has the lane's files as they are now.
    pub in_lane: String,
}

struct Maker<'a> {
    committer: &'a Committer<'a>,
    plan: &'a Plan,
    base: &'a Base,
    message: &'a str,
    /// The lane's files, which a hook may rewrite.
    lane_tree: String,
}

pub async fn make(
    committer: &Committer<'_>,
    plan: &Plan,
    base: &Base,
    strategy: Strategy,
    message: &str,
) -> Result<Commits> {
    let mut maker = Maker { committer, plan, base, message, lane_tree: plan.capture.snapshot.tree.clone() };
    let parents = &plan.capture.snapshot.parents;
    let (on_base, lane_parents) = match strategy {
        Strategy::Squash => (maker.commit_with_hooks(&plan.result, from_ref(base.tip())).await?, parents.clone()),
        Strategy::Merge => {
            let own = maker.commit_pending().await?;
            (maker.merge(&own).await?, vec![own])
        }
    };
    let in_lane = match maker.only_parent_with_lanes_files(&lane_parents).await? {
        Some(parent) => parent,
        None => committer.without_hooks(&maker.lane_tree, &lane_parents, message).await?,
    };
    Ok(Commits { on_base, in_lane })
}

impl Maker<'_> {
    async fn only_parent_with_lanes_files(&self, parents: &[String]) -> Result<Option<String>> {
        match parents {
            [only] if self.committer.work.git.tree_of(only).await? == self.lane_tree => Ok(Some(only.clone())),
            _ => Ok(None),
        }
    }

    async fn commit_with_hooks(&mut self, tree: &str, parents: &[String]) -> Result<String> {
        let files = LaneFiles { tree: &self.lane_tree, index: &self.plan.capture.index };
        let commit = self.committer.with_hooks(files, tree, parents, self.message).await?;
        if self.committer.has_hooks() {
            self.take_in_rewrites(tree, &commit).await?;
        }
        Ok(commit)
    }

    /// What a hook has rewritten is in the lane as well, and counts as landed there. Otherwise the lane would conflict
    /// with its own work as soon as it edited a line nearby.
    async fn take_in_rewrites(&mut self, planned: &str, commit: &str) -> Result<()> {
        let workdir = &self.committer.work.workdir;
        let snapshot = &self.plan.capture.snapshot;
        let rewrites = workdir.git().differences(planned, commit).await?;

        let mut held_back = snapshot.private.clone();
        held_back.extend(snapshot.skipped.iter().map(|path| path.trim_end_matches('/').to_owned()));
        let swept_in = rewrites.iter().filter(|one| covering(&held_back, &one.path).is_some());
        let swept_in: Vec<_> = swept_in.map(|one| text(&one.path)).collect();
        if !swept_in.is_empty() {
            return Err(Error::HookAddedFiles { paths: Names(swept_in) });
        }

        if rewrites.is_empty() {
            return Ok(());
        }
        let mut entries = carried_back(self.committer.work, &self.lane_tree, planned, commit).await?;
        let only_staged: HashSet<_> = workdir.files_that_differ(&entries).await?.into_iter().collect();
        entries
            .retain(|(path, content)| has_file(&workdir.top, path) == content.is_some() && !only_staged.contains(path));
        if !entries.is_empty() {
            self.plan.capture.index.set(&entries).await?;
            self.lane_tree = self.plan.capture.index.write_tree().await?;
        }
        Ok(())
    }

    /// A merge brings the lane's own commits into the base, so the one for its pending work passes the hooks too.
    async fn commit_pending(&mut self) -> Result<String> {
        let parents = &self.plan.capture.snapshot.parents;
        refuse_private_in_history(self.committer.work, self.plan.head()?, &self.base.settled).await?;
        match self.only_parent_with_lanes_files(parents).await? {
            Some(head) => Ok(head),
            None => self.commit_with_hooks(&self.lane_tree.clone(), parents).await,
        }
    }

    async fn merge(&mut self, own: &String) -> Result<String> {
        let git = &self.committer.work.git;
        let tip = self.base.tip();
        // A hook may have reformatted the lane's commit.
        let merged = git.merge_since(&self.base.origin, tip, own).await?;
        if !merged.conflicts.is_empty() {
            return Err(Error::Conflict { paths: Names(merged.conflicting_paths()) });
        }
        let settled = [from_ref(tip), &self.base.settled].concat();
        let new_to_base = git.log(&[], "%H", from_ref(own), from_ref(tip)).await?;
        let is_all_own_work =
            !new_to_base.is_empty() && new_to_base == git.log(&[], "%H", from_ref(own), &settled).await?;
        let side = if is_all_own_work { own.clone() } else { self.replay(own, &settled, &merged.tree).await? };
        self.commit_with_hooks(&merged.tree, &[tip.clone(), side]).await
    }

    /// The lane's history has commits that were squashed already, or that the base has dropped, and a merge would bring
    /// them back. So its own commits are made again on the base. One that doesn't apply by itself joins the next.
    async fn replay(&self, own: &String, settled: &[String], result: &str) -> Result<String> {
        let Committer { hub, work, .. } = *self.committer;
        let tip = self.base.tip();
        let mut last = tip.clone();
        let mut last_tree = work.git.tree_of(tip).await?;
        for commit in
            work.git.log(&["--reverse", "--first-parent", "--no-merges"], "%H", from_ref(own), settled).await?
        {
            let origin = work.stand(hub, self.base.branch.clone(), &commit).await?.origin;
            let tree = work.git.merge_since(&origin, tip, &commit).await?.tree_if_clean();
            if let Some(tree) = tree.filter(|tree| *tree != last_tree) {
                last = self.committer.again(&work.git.authorship(&commit).await?, &tree, &[last]).await?;
                last_tree = tree;
            }
        }
        if last_tree == result { Ok(last) } else { self.committer.without_hooks(result, &[last], self.message).await }
    }
}
