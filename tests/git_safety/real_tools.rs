//! Landing in repositories that use the real hook managers and filters, which `scripts/test` installs.

use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;

use super::leftovers::files_under;
use crate::support::{App, Lane, Ran, Repo, write_script};

const NODE_MODULES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../node_modules");

/// Rewrites the files that it is given, as a formatter does.
const FORMATTER: &str = "perl -pi -e 's/untidy/tidy/' \"$@\"";

#[track_caller]
fn run(app: &App, checkout: &Repo, script: &str) -> String {
    Ran::of(app.command("sh").current_dir(checkout).args(["-ec", script])).ok()
}

/// Gives the checkout an ignored `node_modules` of its own, as `npm ci` would, but without the network.
fn install_packages(checkout: &Repo) {
    let installed = Path::new(NODE_MODULES).canonicalize().expect("this test needs the packages of `npm ci`");
    let own = checkout.path.join("node_modules");
    std::fs::create_dir(&own).unwrap();
    for package in [".bin", "@commitlint", "husky", "husky-8", "lint-staged"] {
        assert!(installed.join(package).exists(), "this test needs {package}, which scripts/test installs");
        symlink(installed.join(package), own.join(package)).unwrap();
    }
}

/// A lane with an untidy file, whose base has moved on since.
fn untidy_lane<'a>(app: &'a App, repo: &Repo) -> (Lane, Repo<'a>) {
    let (lane, work) = app.branch_off(repo, "fix");
    work.write("code.txt", "untidy\n");
    repo.write("later", "the base's\n");
    repo.git("add later");
    repo.git("commit --no-verify --message later");
    (lane, work)
}

#[track_caller]
fn has_landed_tidily(app: &App, repo: &Repo, lane: &Lane) {
    let work = app.checkout(&lane.cwd);
    assert_eq!(repo.git("diff --name-only main^ main"), "code.txt");
    assert_eq!([repo.read("code.txt"), work.read("code.txt")], ["tidy\n", "tidy\n"]);
    assert_eq!([repo.status(), work.status(), repo.git("stash list")], ["", "", ""]);
    assert_eq!(app.changed(lane, ""), [""; 0]);
}

fn app_with(programs: &[&str]) -> App {
    let app = App::builder().with_programs(programs).serving();
    write_script(app.bin.join("format"), FORMATTER);
    app
}

#[test]
fn husky_8_finds_its_ignored_helper() {
    let app = app_with(&["node"]);
    let repo = app.repo("shop");
    repo.commit(".gitignore", "node_modules/\n");
    install_packages(&repo);
    run(&app, &repo, "node node_modules/husky-8/lib/bin.js install");
    run(&app, &repo, "node node_modules/husky-8/lib/bin.js add .husky/pre-commit 'format code.txt; git add code.txt'");
    repo.git("add --all");
    repo.git("commit --no-verify --message husky");

    let (lane, _) = untidy_lane(&app, &repo);
    app.land(&lane, json!({})).ok();
    has_landed_tidily(&app, &repo, &lane);
}

#[test]
fn husky_9_runs_lint_staged_and_commitlint_from_the_lanes_packages() {
    let app = app_with(&["node"]);
    let repo = app.repo("shop");
    repo.write(".gitignore", "node_modules/\n");
    repo.write(".husky/pre-commit", "lint-staged\n");
    repo.write(".husky/commit-msg", "commitlint --edit \"$1\"\n");
    repo.write(".lintstagedrc.json", json!({"*.txt": "format"}).to_string());
    repo.commit(".commitlintrc.json", &json!({"extends": ["@commitlint/config-conventional"]}).to_string());
    let (lane, work) = untidy_lane(&app, &repo);
    for checkout in [&repo, &work] {
        install_packages(checkout);
        run(&app, checkout, "node node_modules/husky/bin.js");
    }

    let refusal = app.land(&lane, json!({"message": "Unconventional"})).fails(500, "EPROGRAM");
    assert!(refusal.contains("type-empty"), "{refusal}");
    app.land(&lane, json!({"message": "fix: tidy up"})).ok();
    has_landed_tidily(&app, &repo, &lane);
}

#[test]
fn lefthook_formats_and_stages_the_landed_files() {
    let app = app_with(&["lefthook"]);
    let repo = app.repo("shop");
    let command = json!({"glob": "*.txt", "run": "format {staged_files}", "stage_fixed": true});
    repo.commit("lefthook.json", &json!({"pre-commit": {"commands": {"format": command}}}).to_string());
    run(&app, &repo, "lefthook install");

    let (lane, _) = untidy_lane(&app, &repo);
    app.land(&lane, json!({})).ok();
    has_landed_tidily(&app, &repo, &lane);
}

#[test]
fn pre_commit_refuses_once_and_its_fix_then_lands() {
    let app = app_with(&["bash", "pre-commit"]);
    let repo = app.repo("shop");
    let hook = json!({"id": "format", "name": "format", "entry": "format", "language": "system", "files": "txt$"});
    repo.commit(".pre-commit-config.yaml", &json!({"repos": [{"repo": "local", "hooks": [hook]}]}).to_string());
    run(&app, &repo, "pre-commit install");

    let (lane, _) = untidy_lane(&app, &repo);
    let refusal = app.land(&lane, json!({})).fails(500, "EPROGRAM");
    assert!(refusal.contains("files were modified by this hook"), "{refusal}");
    app.land(&lane, json!({})).ok();
    has_landed_tidily(&app, &repo, &lane);
}

#[test]
fn a_git_crypt_lane_is_decrypted_and_lands_encrypted() {
    let app = app_with(&["git-crypt"]);
    let repo = app.repo("shop");
    run(&app, &repo, "git-crypt init");
    repo.write(".gitattributes", "*.secret filter=git-crypt diff=git-crypt\n");
    repo.commit("old.secret", "password 1\n");

    let (lane, work) = app.branch_off(&repo, "fix");
    assert_eq!(work.read("old.secret"), "password 1\n");
    assert_eq!(app.changed(&lane, ""), [""; 0]);
    let agent = app.launch(&lane, json!({}));
    let [start, end] = app.turn(&lane, &agent, || {
        work.write("old.secret", "password 2\n");
        work.write("new.secret", "password 3\n");
    });
    app.restore(&lane, &start).ok();
    assert_eq!(work.read("old.secret"), "password 1\n");
    app.restore(&lane, &end).ok();

    app.land(&lane, json!({})).ok();
    assert_eq!([repo.read("old.secret"), repo.read("new.secret")], ["password 2\n", "password 3\n"]);
    assert_eq!([repo.status(), work.status()], ["", ""]);
    assert!(repo.git("cat-file blob main:new.secret").starts_with("\0GITCRYPT\0"));
    assert!(!repo.git("cat-file --batch-all-objects --batch").contains("password"));
}

#[test]
fn git_lfs_stores_what_lands_and_nothing_that_was_only_looked_at() {
    let app = app_with(&["git-lfs"]);
    let repo = app.repo("shop");
    repo.git("lfs install");
    repo.git("lfs track *.psd");
    repo.commit("logo.psd", "\0the original");
    let (lane, work) = app.branch_off(&repo, "fix");
    assert_eq!(work.read("logo.psd"), "\0the original");
    let store = repo.path.join(".git/lfs/objects");
    let stored = files_under(&store);

    let agent = app.launch(&lane, json!({}));
    let [_, kept] = app.turn(&lane, &agent, || work.write("logo.psd", "\0the final one"));
    app.turn(&lane, &agent, || work.write("logo.psd", "\0a failed attempt"));
    assert_eq!(app.changed(&lane, ""), ["logo.psd"]);
    assert_eq!(files_under(&store), stored);
    app.restore(&lane, &kept).ok();
    assert_eq!(work.read("logo.psd"), "\0the final one");

    app.land(&lane, json!({})).ok();
    assert_eq!([repo.read("logo.psd"), repo.status()], ["\0the final one", ""]);
    assert!(repo.git("cat-file blob main:logo.psd").starts_with("version https://git-lfs"));
    assert_eq!(files_under(&store).len(), stored.len() + 1);
    repo.git("lfs fsck");
}
