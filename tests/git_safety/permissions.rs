//! Directories that can't be written. Root can write them all the same, so `scripts/test` also runs these as nobody.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::json;
use walkdir::WalkDir;

use crate::support::{App, Lane, Repo, wait_until};

/// Makes a directory read-only for as long as this lives.
struct ReadOnly(PathBuf);

impl ReadOnly {
    /// There is none for root, whom no permission stops.
    fn make(directory: PathBuf) -> Option<Self> {
        if rustix::process::geteuid().is_root() {
            return None;
        }
        fs::set_permissions(&directory, Permissions::from_mode(0o555)).unwrap();
        Some(Self(directory))
    }
}

impl Drop for ReadOnly {
    fn drop(&mut self) {
        fs::set_permissions(&self.0, Permissions::from_mode(0o755)).unwrap();
    }
}

fn repo_and_lane(app: &App) -> (Repo<'_>, Lane, Repo<'_>) {
    let repo = app.repo("shop");
    repo.commit("locked/file", "original\n");
    let (lane, work) = app.branch_off(&repo, "fix");
    (repo, lane, work)
}

/// Changes a file in `locked`, and files whose names sort before and after it.
fn change_files(checkout: &Repo) {
    for file in ["README", "a-new-file", "locked/file", "z-new-file"] {
        checkout.write(file, format!("changed {file}\n"));
    }
}

fn state(checkout: &Repo) -> impl PartialEq + std::fmt::Debug + use<> {
    (checkout.files(), checkout.status(), checkout.git("rev-parse HEAD"))
}

#[test]
fn a_landing_into_an_unwritable_directory_changes_nothing_and_names_it() {
    let app = App::start();
    let (repo, lane, work) = repo_and_lane(&app);
    change_files(&work);
    let before = [state(&repo), state(&work)];

    if let Some(_read_only) = ReadOnly::make(repo.path.join("locked")) {
        for _ in 0..2 {
            assert!(app.land(&lane, json!({})).fails(409, "EUNWRITABLE").contains("locked"));
            assert_eq!([state(&repo), state(&work)], before);
        }
    }
    app.land(&lane, json!({})).ok();
    assert_eq!(repo.files(), work.files());
}

#[test]
fn an_update_into_an_unwritable_directory_changes_nothing_and_names_it() {
    let app = App::start();
    let (repo, lane, work) = repo_and_lane(&app);
    work.write("own", "the lane's\n");
    change_files(&repo);
    repo.commit("later", "the base's\n");
    let before = state(&work);

    if let Some(_read_only) = ReadOnly::make(work.path.join("locked")) {
        assert!(app.update(&lane).fails(409, "EUNWRITABLE").contains("locked"));
        assert_eq!(state(&work), before);
    }
    app.update(&lane).ok();
    assert_eq!(work.read("locked/file"), repo.read("locked/file"));
}

#[test]
fn a_restore_into_an_unwritable_directory_changes_nothing_and_names_it() {
    let app = App::start();
    let (repo, lane, work) = repo_and_lane(&app);
    let agent = app.launch(&lane, json!({}));
    let [start, _] = app.turn(&lane, &agent, || change_files(&work));
    let before = state(&work);

    if let Some(_read_only) = ReadOnly::make(work.path.join("locked")) {
        assert!(app.restore(&lane, &start).fails(409, "EUNWRITABLE").contains("locked"));
        assert_eq!(state(&work), before);
    }
    app.restore(&lane, &start).ok();
    assert_eq!(work.files(), repo.files());
}

fn module_caches(world: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(world).into_iter().flatten();
    entries.filter(|entry| entry.file_name() == "module-cache").map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn read_only_directories_that_a_hook_leaves_are_removed_with_the_lane() {
    let app = App::builder().with_programs(&["chmod"]).serving();
    let (repo, lane, work) = repo_and_lane(&app);
    let download = "mkdir -p build/module-cache/lib; echo >build/module-cache/lib/go.mod; chmod -R a-w build/*";
    repo.hook("pre-commit", &format!("[ -e build ] || {{ {download}; }}"));
    for round in 0..2 {
        work.write("own", round.to_string());
        app.land(&lane, json!({})).ok();
    }
    let world = app.home.parent().unwrap();
    assert_eq!(repo.worktree_count(), 1);
    assert!(module_caches(world).iter().all(|cache| cache.starts_with(&lane.cwd)), "{:?}", module_caches(world));

    app.delete(&lane.at("")).ok();
    app.delete("/api/trash").ok();
    wait_until("the lane's files to go", || module_caches(world).is_empty());
}
