//! A new worktree is ready to use: its ignored files, its submodules, its ports and its branch.

use std::net::TcpListener;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{App, write_script};

#[test]
fn only_the_ignored_files_that_worktreeinclude_names_are_copied() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.commit(".gitignore", "*.env\nbuild/\nkeys/\n");
    let patterns = "\u{feff}cấu hình.env\r\n# A remark\r\nkeys/*\r\n!keys/live\r\nlink.env\r\nREADME\r\nuntracked\r\n";
    repo.write(".worktreeinclude", patterns);
    for file in ["cấu hình.env", "web/cấu hình.env", "other.env", "build/out", "keys/live", "README", "untracked"]
    {
        repo.write(file, "the source's");
    }
    write_script(repo.path.join("keys/make"), "true");
    symlink("other.env", repo.path.join("link.env")).unwrap();

    let (lane, work) = app.branch_off(&repo, "fix");
    let (mut copied, source) = (work.files(), repo.files());
    copied.retain(|name, _| ![".gitignore", "README"].contains(&name.as_str()));
    assert_eq!(copied.keys().collect::<Vec<_>>(), ["cấu hình.env", "keys/make", "link.env", "web/cấu hình.env"]);
    assert!(copied.iter().all(|(name, file)| *file == source[name]));
    assert!(app.changed(&lane, "").is_empty());
}

#[test]
fn nothing_is_copied_through_a_link_that_the_base_holds() {
    let app = App::start();
    let (repo, outside) = (app.repo("shop"), app.directory("outside"));
    repo.git("switch -c linked");
    symlink(&outside, repo.path.join("config")).unwrap();
    repo.commit("README", "linked");
    repo.git("switch main");
    repo.write(".worktreeinclude", ".env");
    repo.write("config/.env", "KEY=1");
    app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path, "base": "linked"})).created();
    assert_eq!(outside.read_dir().unwrap().count(), 0);
}

#[test]
fn submodules_are_checked_out_and_one_that_is_gone_only_warns() {
    let app = App::start();
    let (repo, library) = (app.repo("shop"), app.repo("library"));
    repo.git(&format!("submodule add {} vendor/library", library.path.display()));
    repo.commit("README", "with a library");
    let (lane, work) = app.branch_off(&repo, "fix");
    assert_eq!(work.read("vendor/library/README"), "first\n");
    assert!(lane["warning"].is_null() && app.changed(&lane, "").is_empty());
    let commit = app.checkout(work.path.join("vendor/library")).commit("README", "newer");
    let file = app.changes(&lane, "")["files"][0].take();
    assert_eq!(json!([file["path"], file["submodule"], file["new_id"]]), json!(["vendor/library", true, commit]));

    std::fs::remove_dir_all(&library.path).unwrap();
    let (offline, work) = app.branch_off(&repo, "offline");
    assert!(offline["warning"].as_str().unwrap().contains("library") && work.has("README"));
}

#[test]
fn each_lane_keeps_a_block_of_ports_that_was_free() {
    let mut app = App::start();
    let port_of = |app: &App, lane| {
        let env = app.launch(lane, json!({})).env;
        assert_eq!(env["PORT"], env["AGENTHUB_PORT"]);
        env["PORT"].parse::<u16>().unwrap()
    };
    // If this fails, something else holds the port, which serves as well.
    let _taken = TcpListener::bind("127.0.0.1:21003");
    let (one, other) = (app.lane("claude"), app.worktree(app.repo("shop"), "fix"));
    let (first, second) = (port_of(&app, &one), port_of(&app, &other));
    assert!(first.abs_diff(second) >= 10 && first.min(second) > 21_003, "{first} {second}");
    assert_eq!(app.show(&one)["port"], first);
    app.stop(&one);
    app.restart();
    assert_eq!(port_of(&app, &one), first);
}

#[test]
fn a_lane_can_take_up_a_branch_that_no_worktree_has() {
    let app = App::start();
    let repo = app.repo("shop");
    repo.git("switch -c sửa-lỗi");
    let tip = repo.commit("begun", "earlier");
    repo.git("switch main");
    let add = |branch: &str| app.post("/api/lanes/worktree", json!({"sourceRepo": repo.path, "fromBranch": branch}));
    for branch in ["absent", "main", "-D"] {
        add(branch).fails(400, "EBADBRANCH");
    }
    repo.hook("post-checkout", "exit 1");
    add("sửa-lỗi").fails(500, "EPROGRAM");
    assert_eq!((repo.git("rev-parse sửa-lỗi"), repo.worktree_count()), (tip, 0));
    repo.hook("post-checkout", "");

    let lane = add("sửa-lỗi").created();
    assert_eq!([&lane["branch"], &lane["base_branch"]], ["sửa-lỗi", "main"]);
    assert_eq!(app.changed(&lane, ""), ["begun"]);
    add("sửa-lỗi").fails(400, "EBADBRANCH");
}

#[test]
fn a_port_that_the_user_has_set_stands() {
    let app = App::start();
    std::fs::write(app.data.join("config.toml"), "[tools.claude.env]\nPORT = '3000'\n").unwrap();
    let env = app.running("claude").1.env;
    assert!(env["PORT"] == "3000" && env["AGENTHUB_PORT"] != "3000");
}
