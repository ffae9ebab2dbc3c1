//! The trash gives back exactly what went in, and only the user empties it.

use std::collections::BTreeMap;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;
use std::{fs, thread};

use serde_json::json;
use walkdir::WalkDir;

use crate::support::{App, Lane, Ran, Reply, Repo, read, wait_until, write, write_script};

/// The mode and bytes of every file of a checkout, and of its index.
fn contents(work: &Repo) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
    let index = WalkDir::new(work.git("rev-parse --path-format=absolute --git-path index"));
    let entries = WalkDir::new(&work.path).into_iter().chain(index).map(Result::unwrap);
    let describe = |entry: walkdir::DirEntry| {
        let link = fs::read_link(entry.path()).map(|target| target.into_os_string().into_encoded_bytes());
        let bytes = link.or_else(|_| fs::read(entry.path())).unwrap_or_default();
        (entry.path().into(), (entry.metadata().unwrap().mode(), bytes))
    };
    entries.map(describe).collect()
}

/// Leaves a little of every kind of work that exists nowhere else.
fn make_a_mess(work: &Repo) {
    work.git("switch --detach");
    work.commit("detached", "only here");
    work.write("README", "staged only\n");
    work.git("add README");
    work.write("README", "edited\r\n");
    work.write("ghi chú", [0, 159, 255]);
    work.write(".env", "KEY=1");
    write_script(work.path.join("build/run"), "true");
    symlink("absent", work.path.join("link")).unwrap();
}

fn restore(app: &App, lane: &Lane) -> Reply {
    app.post(&format!("/api/trash/{}/restore", lane.id), json!({}))
}

#[track_caller]
fn assert_survives_the_trash(app: &App, repo: &Repo, lane: &Lane) {
    let work = app.checkout(&lane.cwd);
    let (before, staged) = (contents(&work), work.git("diff --cached"));
    app.delete(&lane.at("?force=true")).ok();
    assert!(!lane.cwd.exists() && repo.worktree_count() == 0);
    repo.git("worktree prune");
    repo.git("gc --prune=now");

    assert_eq!(restore(app, lane).ok()["lane"]["status"], "stopped");
    assert!(contents(&work) == before);
    assert_eq!(work.git("diff --cached"), staged);
    work.git("fsck --no-reflogs");
    assert_eq!(repo.git("for-each-ref refs/agenthub"), "");
    assert_eq!(app.data.join("trash").read_dir().unwrap().count(), 0);
}

#[test]
fn a_restore_gives_everything_back_even_after_garbage_collection() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    make_a_mess(&app.checkout(&lane.cwd));
    assert_survives_the_trash(&app, &repo, &lane);
}

#[test]
fn a_merge_in_conflict_comes_back_too() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    let work = app.checkout(&lane.cwd);
    work.git("switch -c theirs");
    work.commit("README", "theirs\n");
    work.git("switch fix");
    work.commit("README", "ours\n");
    assert_eq!(Ran::of(app.command("git").current_dir(&lane.cwd).args(["merge", "theirs"])).code, Some(1));
    work.git("branch -D theirs");
    work.write("staged", "only in the index");
    work.git("add staged");

    assert_survives_the_trash(&app, &repo, &lane);
    assert_eq!(work.git("show :3:README"), "theirs");
}

#[test]
fn the_repository_and_the_worktrees_may_be_on_another_file_system() {
    let app = App::start();
    let device = |path: &std::path::Path| path.metadata().unwrap().dev();
    let Some(other) = tempfile::tempdir_in("/dev/shm").ok().filter(|other| device(other.path()) != device(&app.data))
    else {
        return eprintln!("skipped: there is no second file system");
    };
    fs::create_dir(other.path().join("worktrees")).unwrap();
    symlink(other.path().join("worktrees"), app.data.join("worktrees")).unwrap();
    let repo = app.repo(other.path().join("shop").to_str().unwrap());
    let lane = app.worktree(&repo, "fix");
    make_a_mess(&app.checkout(&lane.cwd));
    assert_survives_the_trash(&app, &repo, &lane);
}

#[test]
fn a_restore_remakes_a_deleted_branch_and_leaves_a_moved_one_alone() {
    let app = App::start();
    let repo = app.repo("shop");
    let [deleted, moved] = ["deleted", "moved"].map(|title| app.worktree(&repo, title));
    app.delete(&deleted.at("?deleteBranch=true")).ok();
    app.delete(&moved.at("")).ok();
    repo.git("switch moved");
    let tip = repo.commit("README", "later");

    assert_eq!(restore(&app, &deleted).ok()["lane"]["branch"], "deleted");
    assert!(restore(&app, &moved).ok()["lane"]["branch"].is_null());
    assert_eq!(app.checkout(&moved.cwd).git("status --short"), "");
    assert_eq!(repo.git("rev-parse moved"), tip);
}

#[test]
fn a_restore_never_overwrites_and_the_trash_cannot_be_adopted() {
    let app = App::start();
    let lane = app.worktree(app.repo("shop"), "fix");
    let trash = app.delete(&lane.at("")).ok()["trash"].take();
    app.post("/api/lanes/ensure", json!({"cwd": trash})).fails(400, "EBADCWD");
    write(lane.cwd.join("notes"), "mine");
    restore(&app, &lane).fails(409, "EINUSE");
    assert_eq!(read(lane.cwd.join("notes")), "mine");

    let usurper = app.adopt(&lane.cwd, "claude");
    fs::remove_dir_all(&lane.cwd).unwrap();
    restore(&app, &lane).fails(409, "EINUSE");
    app.delete(&usurper.at("")).ok();
    restore(&app, &lane).ok();
    restore(&app, &lane).fails(404, "ENOTFOUND");
}

#[test]
fn the_trash_shows_its_size_and_emptying_it_follows_no_links() {
    let app = App::start();
    let repo = app.repo("shop");
    let [big, small] = ["big", "small"].map(|title| app.worktree(&repo, title));
    write(big.cwd.join("build/read-only/blob"), vec![7; 1_000_000]);
    fs::set_permissions(big.cwd.join("build/read-only"), fs::Permissions::from_mode(0o500)).unwrap();
    symlink(&repo.path, big.cwd.join("build/source")).unwrap();
    for lane in [&big, &small] {
        app.delete(&lane.at("")).ok();
    }
    let trash = app.get("/api/trash").ok();
    assert_eq!([&trash["entries"][0]["title"], &trash["entries"][1]["title"]], ["small", "big"]);
    assert!((1_000_000..2_000_000).contains(&trash["bytes"].as_u64().unwrap()), "{trash}");

    app.delete(&format!("/api/trash/{}", small.id)).ok();
    assert_eq!(app.delete("/api/trash").ok()["count"], 1);
    assert_eq!(app.data.join("trash").read_dir().unwrap().count(), 0);
    assert_eq!((read(repo.path.join("README")), repo.git("for-each-ref refs/agenthub")), ("first\n".into(), "".into()));
}

#[test]
fn neither_age_nor_an_emptied_temporary_directory_removes_anything() {
    let mut app = App::start();
    let [kept, trashed] = ["kept", "trashed"].map(|name| app.worktree(app.repo(name), name));
    for lane in [&kept, &trashed] {
        write(lane.cwd.join("notes"), "mine");
    }
    app.delete(&trashed.at("?force=true")).ok();
    app.kill();
    fs::remove_dir_all(app.home.with_file_name("tmp")).unwrap();
    for file in WalkDir::new(&app.data).into_iter().flatten().flat_map(|entry| fs::File::open(entry.path())) {
        file.set_modified(UNIX_EPOCH).unwrap();
    }
    app.serve();
    restore(&app, &trashed).ok();
    assert_eq!([kept, trashed].map(|lane| read(lane.cwd.join("notes"))), ["mine"; 2]);
}

#[test]
fn a_removal_that_a_kill_cuts_off_is_finished_at_the_next_start() {
    let mut app = App::start();
    let (repo, gate) = (app.repo("shop"), app.home.join("gate"));
    let lane = app.worktree(&repo, "fix");
    make_a_mess(&app.checkout(&lane.cwd));
    let before = contents(&app.checkout(&lane.cwd));
    let pause = r#""$GIT" "$@"; : >~/gate; while [ -e ~/gate ]; do sleep 0.1; done; exit"#;
    app.wrap_git(&format!("case $* in *update-ref*) [ -e ~/gate ] || {{ {pause}; }}; esac"));
    let (client, path) = (app.clone(), lane.at("?force=true"));
    let call = thread::spawn(move || client.try_send("DELETE", &path, "").is_err());
    wait_until("the first ref", || gate.exists());
    app.restart();
    assert!(call.join().unwrap());
    app.unwrap_git();
    fs::remove_file(gate).unwrap();

    assert!(app.lanes().is_empty() && !lane.cwd.exists());
    restore(&app, &lane).ok();
    assert!(contents(&app.checkout(&lane.cwd)) == before);
}

#[test]
fn a_removal_that_fails_leaves_the_lane_as_it_was() {
    let app = App::start();
    let repo = app.repo("shop");
    let lane = app.worktree(&repo, "fix");
    write(app.data.join("trash"), "a file is in the way");
    app.delete(&lane.at("")).fails(500, "EINTERNAL");
    assert_eq!(app.show(&lane)["status"], "stopped");
    assert_eq!(app.checkout(&lane.cwd).git("status --short --branch"), "## fix");
    assert_eq!(repo.git("for-each-ref refs/agenthub"), "");
}

#[test]
fn an_entry_whose_deletion_was_cut_off_can_be_deleted_but_not_restored() {
    let app = App::start();
    let lane = app.worktree(app.repo("shop"), "fix");
    write(lane.cwd.join("build/sealed/inner/file"), "");
    for directory in ["build/sealed/inner", "build/sealed"] {
        fs::set_permissions(lane.cwd.join(directory), fs::Permissions::from_mode(0o000)).unwrap();
    }
    let entry = PathBuf::from(app.delete(&lane.at("")).ok()["trash"].as_str().unwrap());
    fs::rename(&entry, entry.with_extension("deleting")).unwrap();

    app.post(&format!("/api/trash/{}/restore", lane.id), json!({})).fails(409, "EDELETED");
    assert_eq!(app.delete("/api/trash").ok()["count"], 1);
    assert_eq!(app.data.join("trash").read_dir().unwrap().count(), 0);
}
