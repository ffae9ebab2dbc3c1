//! Real git repositories, and files.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use super::app::App;
use super::process::{Ran, locate};

/// A checkout: a repository's own, a worktree or a submodule.
pub struct Repo<'a> {
    app: &'a App,
    pub path: PathBuf,
}

impl App {
    /// A new repository at `path`, which is relative to the home. `main` has a README, and ignores `.env` and `build/`.
    pub fn repo(&self, path: &str) -> Repo<'_> {
        let repo = self.checkout(self.directory(path));
        repo.git("init");
        repo.write(".gitignore", ".env\nbuild/\n");
        repo.commit("README", "first\n");
        repo
    }

    /// Puts a script in front of every call to git. `$GIT` is the real one, which runs unless the script exits.
    pub fn wrap_git(&self, script: &str) {
        let (real, draft) = (locate("git").unwrap(), self.bin.join("git.draft"));
        write_script(&draft, &format!("GIT='{}'\n{script}\nexec \"$GIT\" \"$@\"", real.display()));
        fs::rename(draft, self.bin.join("git")).unwrap();
    }

    pub fn unwrap_git(&self) {
        let draft = self.bin.join("git.draft");
        symlink(locate("git").unwrap(), &draft).and_then(|()| fs::rename(draft, self.bin.join("git"))).unwrap();
    }

    /// Puts a `gh` on the `PATH` that opens any pull request.
    pub fn stub_gh(&self) {
        write_script(self.bin.join("gh"), "echo https://forge.invalid/shop/pull/7");
    }

    pub fn checkout(&self, path: impl AsRef<Path>) -> Repo<'_> {
        Repo { app: self, path: path.as_ref().into() }
    }
}

impl Repo<'_> {
    /// Runs git with arguments that are separated by spaces, and returns what it printed.
    #[track_caller]
    pub fn git(&self, args: &str) -> String {
        self.try_git(args).ok()
    }

    /// The same, for a call that may fail.
    pub fn try_git(&self, args: &str) -> Ran {
        Ran::of(self.app.command("git").current_dir(&self.path).args(args.split(' ')))
    }

    /// The short status. Reading it takes no lock, so it can't get in the server's way.
    #[track_caller]
    pub fn status(&self) -> String {
        self.git("--no-optional-locks status --short --untracked-files=all")
    }

    /// The paths of the files in a commit.
    #[track_caller]
    pub fn paths_in(&self, commit: &str) -> Vec<String> {
        self.git(&format!("ls-tree -r -z --name-only {commit}")).split_terminator('\0').map(String::from).collect()
    }

    /// Pushes `main` to a new bare repository, which becomes `origin`, and returns that repository.
    pub fn add_origin(&self) -> Self {
        let origin = self.app.checkout(self.path.with_extension("git"));
        self.git(&format!("init --bare {}", origin.path.display()));
        self.git(&format!("remote add origin {}", origin.path.display()));
        self.git("push --set-upstream origin main");
        origin
    }

    pub fn write(&self, file: &str, contents: impl AsRef<[u8]>) {
        write(self.path.join(file), contents);
    }

    /// Writes a file, commits everything, and returns the commit.
    pub fn commit(&self, file: &str, contents: &str) -> String {
        self.write(file, contents);
        self.git("add --all");
        self.git(&format!("commit --message {file}"));
        self.git("rev-parse HEAD")
    }

    pub fn hook(&self, name: &str, script: &str) {
        write_script(self.path.join(".git/hooks").join(name), script);
    }

    pub fn branches(&self) -> Vec<String> {
        self.git("for-each-ref --format=%(refname:lstrip=2) refs/heads").lines().map(String::from).collect()
    }

    /// Not counting the main one.
    pub fn worktree_count(&self) -> usize {
        self.git("worktree list").lines().count() - 1
    }
}

impl AsRef<Path> for Repo<'_> {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}

#[track_caller]
pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// Makes the directories above the file too.
pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

pub fn write_script(path: impl AsRef<Path>, script: &str) {
    write(&path, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
}
