//! Keeping what only a worktree's git directory points to, while that directory is away from its repository.
//!
//! The objects go into a pack outside the repository. Refs would keep them from `git gc` too, but `git push --mirror`
//! would then publish staged files and commits that were amended away.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Git, common_dir};
use crate::hub::blocking;
use crate::hub::home::{AtPath, create_private_dir, text, write_private};
use crate::model::{Error, Result};

/// What keeps a commit without AgentHub's help.
const LASTING_REFS: [&str; 4] = ["--branches", "--tags", "--remotes", "--glob=refs/agenthub/rescue/*"];
/// The names that each worktree has for itself. With reftables they are not files.
const OWN_NAMES: [&str; 5] = ["ORIG_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "MERGE_AUTOSTASH"];
/// The files in which a merge or a rebase notes commits, one to a line.
const OWN_FILES: [&str; 7] = [
    "MERGE_HEAD",
    "rebase-merge/orig-head",
    "rebase-merge/onto",
    "rebase-merge/autostash",
    "rebase-apply/orig-head",
    "rebase-apply/onto",
    "rebase-apply/autostash",
];

/// One worktree's objects, outside its repository.
pub struct SetAside {
    /// An object directory that borrows from the repository's.
    pub objects: PathBuf,
    /// The prefix of the refs that hold the shared history on which the pack builds.
    pub refs: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Record {
    head: Option<String>,
    /// Every commit that the worktree pointed to.
    tips: BTreeSet<String>,
    /// A submodule's repository is inside the worktree's git directory, so its commits need only be named.
    submodule_commits: Vec<String>,
}

impl SetAside {
    /// Can be repeated after an interruption. `files` is the worktree itself, if it is still there.
    pub async fn fill(&self, git_dir: &Path, files: Option<&Path>) -> Result<()> {
        create_private_dir(&self.objects.join("info"))?;
        create_private_dir(&self.objects.join("pack"))?;
        let borrowed = text(&common_dir(git_dir).join("objects"));
        write_private(&self.objects.join("info/alternates"), borrowed.as_bytes())?;

        let git = Git::at(git_dir);
        let mut record = Record { head: git.commit("HEAD").await?, tips: git.own_tips().await?, ..Record::default() };
        if let Some(files) = files {
            record.submodule_commits = Git::at(files).unshared_submodule_commits().await?;
        }
        let shared = git.shared_history(&record.tips).await?;
        for commit in git.independent(&shared).await? {
            git.set_ref(&format!("{}{commit}", self.refs), &commit).await?;
        }
        self.pack(git, &record, &shared).await?;
        write_private(&self.record_path(), &serde_json::to_vec(&record).map_err(Error::internal)?)
    }

    async fn pack(&self, git: Git, record: &Record, shared: &BTreeSet<String>) -> Result<()> {
        let git = self.seen_by(git);
        let mut revisions: Vec<_> = record.tips.iter().cloned().collect();
        revisions.extend(git.staged_tree().await?);
        revisions.extend(shared.iter().map(|commit| format!("^{commit}")));
        // Without this, every file of the staged tree would be packed, and not just the changed ones.
        let shared_head = record.head.as_ref().filter(|head| shared.contains(*head));
        revisions.extend(shared_head.map(|head| format!("^{head}^{{tree}}")));

        let name = text(&self.objects.join("pack/pack"));
        git.bytes(&["pack-objects", "--quiet", "--revs", "--non-empty", &name], &lines(&revisions)).await.map(drop)
    }

    /// Copies the objects back, since `git gc` may have deleted the repository's own copies.
    pub async fn give_back(&self, git_dir: &Path) -> Result<()> {
        // The git directory itself may still be away, so its `commondir` can't be read.
        let Some(common) = git_dir.ancestors().nth(2) else { return Ok(()) };
        let from = self.objects.join("pack");
        let to = common.join("objects/pack");
        blocking(move || copy_packs(&from, &to)).await?
    }

    /// The commit that was checked out.
    pub async fn head(&self, repo: &str) -> Result<Option<String>> {
        match self.record() {
            Some(record) => Ok(record.head),
            // Earlier releases kept it as a ref.
            None => Git::at(repo).commit(&format!("{}head", self.refs)).await,
        }
    }

    /// The commits that would be lost with this, the newest first. Branches come and go, so git is asked each time.
    pub async fn unshared_commits(&self, repo: &str) -> Result<Vec<String>> {
        let (git, record) = match self.record() {
            Some(record) => (self.seen_by(Git::at(repo)), record),
            None => (Git::at(repo), Record { tips: self.head(repo).await?.into_iter().collect(), ..Record::default() }),
        };
        if record.tips.is_empty() {
            return Ok(record.submodule_commits);
        }
        let log = ["log", "--no-show-signature", "--date-order", "--format=%h %s", "--stdin", "--not"];
        let listing = git.lines_for(&[&log[..], &LASTING_REFS].concat(), &record.tips).await?;
        Ok([listing, record.submodule_commits].concat())
    }

    pub async fn delete_refs(&self, repo: &str) -> Result<()> {
        Git::at(repo).delete_refs_under(&self.refs).await
    }

    fn seen_by(&self, git: Git) -> Git {
        git.with("GIT_OBJECT_DIRECTORY", &self.objects)
    }

    fn record_path(&self) -> PathBuf {
        self.objects.join("info/worktree.json")
    }

    fn record(&self) -> Option<Record> {
        serde_json::from_slice(&fs::read(self.record_path()).ok()?).ok()
    }
}

/// git reads a pack once its index is there, so that comes last. Each file gets its name only when it is whole.
fn copy_packs(from: &Path, to: &Path) -> Result<()> {
    let files = from.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for index in files.filter(|file| file.extension().is_some_and(|extension| extension == "idx")) {
        fs::create_dir_all(to).at(to)?;
        for file in [index.with_extension("pack"), index] {
            let name = file.file_name().unwrap_or_default();
            let draft = tempfile::Builder::new().prefix("tmp_pack_").tempfile_in(to).at(to)?;
            fs::copy(&file, &draft).and_then(|_| draft.as_file().sync_all()).at(&file)?;
            draft.persist(to.join(name)).map_err(|failure| failure.error).at(to)?;
        }
    }
    Ok(())
}

fn lines<'a>(revisions: impl IntoIterator<Item = &'a String>) -> Vec<u8> {
    revisions.into_iter().flat_map(|revision| revision.bytes().chain([b'\n'])).collect()
}

/// These run in a worktree's git directory.
impl Git {
    /// What a command prints for revisions on its standard input.
    async fn lines_for(&self, args: &[&str], revisions: &BTreeSet<String>) -> Result<Vec<String>> {
        let printed = self.bytes(args, &lines(revisions)).await?;
        Ok(String::from_utf8_lossy(&printed).lines().map(String::from).collect())
    }

    /// The commits that HEAD, its reflog, the worktree's own refs and an unfinished merge or rebase point to.
    async fn own_tips(&self) -> Result<BTreeSet<String>> {
        let reflog = self.ask(&["rev-list", "--walk-reflogs", "HEAD", "--"]).await?;
        let own_refs = ["for-each-ref", "--format=%(objectname)", "refs/worktree", "refs/bisect", "refs/rewritten"];
        let own_refs = self.ask(&own_refs).await?;
        let noted = OWN_FILES.iter().flat_map(|name| fs::read_to_string(self.directory.join(name)));

        let mut names = BTreeSet::from(OWN_NAMES.map(String::from));
        names.insert("HEAD".into());
        for listing in noted.chain(reflog).chain(own_refs) {
            names.extend(listing.lines().filter(|line| !line.is_empty()).map(String::from));
        }
        let commits = self.lines_for(&["rev-list", "--no-walk", "--ignore-missing", "--stdin"], &names).await?;
        Ok(commits.into_iter().collect())
    }

    /// Where the history of these commits joins that of the repository's lasting refs.
    async fn shared_history(&self, tips: &BTreeSet<String>) -> Result<BTreeSet<String>> {
        let walk = [&["rev-list", "--boundary", "--stdin", "--not"][..], &LASTING_REFS].concat();
        let mut shared = tips.clone();
        for line in self.lines_for(&walk, tips).await? {
            match line.strip_prefix('-') {
                Some(boundary) => shared.insert(boundary.into()),
                None => shared.remove(&line),
            };
        }
        Ok(shared)
    }

    /// The fewest of these commits that reach them all.
    async fn independent(&self, commits: &BTreeSet<String>) -> Result<Vec<String>> {
        if commits.len() < 2 {
            return Ok(commits.iter().cloned().collect());
        }
        let mut args = vec!["merge-base", "--independent"];
        args.extend(commits.iter().map(String::as_str));
        Ok(self.run(&args).await?.lines().map(String::from).collect())
    }

    /// A tree of what is staged, written from a copy of the index.
    async fn staged_tree(&self) -> Result<Option<String>> {
        let copy = self.directory.join("index.agenthub");
        if fs::copy(self.directory.join("index"), &copy).is_err() {
            return Ok(None);
        }
        let tree = self.write_tree_with_conflicts(&copy).await;
        fs::remove_file(&copy).at(copy)?;
        Ok(tree.ok())
    }

    /// A tree can't hold a conflict, so each side of one is filed under a name of its own as well.
    async fn write_tree_with_conflicts(&self, index: &Path) -> Result<String> {
        let git = self.clone().with("GIT_INDEX_FILE", index);
        let unmerged = git.run(&["ls-files", "-z", "--unmerged"]).await?;
        for (details, path) in unmerged.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let [mode, object, _stage] = details.split(' ').collect::<Vec<_>>()[..] else { continue };
            let resolved = format!("{mode},{object},{path}");
            let side = format!("{mode},{object},{object}");
            git.run(&["update-index", "--add", "--replace", "--cacheinfo", &resolved, "--cacheinfo", &side]).await?;
        }
        git.run(&["write-tree"]).await
    }
}
