//! Finding what a checkout holds that nothing else does.

use super::{Git, SUBMODULE_MODE};
use crate::model::{RemovalPlan, Result, Unsaved, UnsavedKind};

impl Git {
    /// Adds this worktree's unsaved work and ignored files to `plan`, with those of its submodules.
    pub async fn find_unsaved(&self, plan: &mut RemovalPlan) -> Result<()> {
        self.clone().without_own_filters().await?.find_under("", plan).await
    }

    /// The commits that only this worktree's submodules hold, each after its submodule's path.
    pub(super) async fn unshared_submodule_commits(&self) -> Result<Vec<String>> {
        if !self.directory.join(".gitmodules").is_file() {
            return Ok(Vec::new());
        }
        let log = r#"git log --no-show-signature --format="$displaypath/%h %s" --all --not --remotes --tags"#;
        let listing = self.ask(&["submodule", "--quiet", "foreach", "--recursive", log]).await?;
        Ok(listing.unwrap_or_default().lines().map(String::from).collect())
    }

    async fn find_under(&self, prefix: &str, plan: &mut RemovalPlan) -> Result<()> {
        let mut unsaved = |kind, name: &str| plan.unsaved.push(Unsaved { kind, name: format!("{prefix}{name}") });

        // Each option is spelled out, because the user's settings can hide untracked files and submodules.
        let options = [
            "status",
            "--porcelain",
            "-z",
            "--no-renames",
            "-unormal",
            "--ignored=matching",
            "--ignore-submodules=dirty",
        ];
        for (state, path) in self.run(&options).await?.split('\0').filter_map(|entry| entry.split_at_checked(3)) {
            match state {
                "!! " => plan.ignored.push(format!("{prefix}{path}")),
                "?? " => unsaved(UnsavedKind::Untracked, path),
                _ => unsaved(UnsavedKind::Changed, path),
            }
        }

        // A submodule's branches live in the worktree's own git directory, and would go with it.
        let (own, kept): (_, &[_]) = if prefix.is_empty() { ("HEAD", &["--branches"]) } else { ("--all", &[]) };
        let log =
            [&["log", "--no-show-signature", "--format=%h %s", own, "--not", "--remotes", "--tags"], kept, &["--"]]
                .concat();
        self.run(&log).await?.lines().for_each(|commit| unsaved(UnsavedKind::Commit, commit));

        let index = self.run(&["ls-files", "-z", "-v", "--stage"]).await?;
        let mut submodules = Vec::new();
        for (details, path) in index.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let [tag, mode, object, ..] = details.split(' ').collect::<Vec<_>>()[..] else { continue };
            // `status` doesn't look at files marked assume-unchanged (a lower-case tag) or skip-worktree.
            let overlooked = tag == "S" || tag.starts_with(char::is_lowercase);
            if mode == SUBMODULE_MODE {
                submodules.push(path);
            } else if overlooked
                && self.directory.join(path).is_file()
                && self.run(&["hash-object", "--", path]).await? != object
            {
                unsaved(UnsavedKind::Changed, path);
            }
        }
        for path in submodules.into_iter().filter(|path| self.directory.join(path).join(".git").exists()) {
            let submodule = Self::at(self.directory.join(path)).without_own_filters().await?;
            Box::pin(submodule.find_under(&format!("{prefix}{path}/"), plan)).await?;
        }
        Ok(())
    }
}
