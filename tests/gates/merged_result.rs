//! The check on a merged result sees the merged source, and nothing of the lane's own.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::shop::{Shop, check, pipeline, states};
use crate::support::{App, wait_until, write, write_script};

/// A lane with work, in a repository with a package whose `index` is "old".
fn monorepo(settings: &str, command: &str) -> Shop {
    let shop = Shop::untrusted(App::builder(), &format!("{settings}\n{}", pipeline(&[&check("test", command)])));
    let shop = shop.trusted();
    shop.base().write(".gitignore", "node_modules/\n.venv/\nbuild/\n");
    shop.base().write("packages/app/index", "app\n");
    shop.base().commit("packages/lib/index", "old\n");
    shop.act("/update", json!({})).ok();
    shop.work().write("feature", "new\n");
    shop
}

fn link(target: impl AsRef<Path>, link: impl AsRef<Path>) {
    fs::create_dir_all(link.as_ref().parent().unwrap()).unwrap();
    symlink(target, link).unwrap();
}

/// Passes the check in the lane, then changes the package on the base.
fn pass_and_move_base(shop: &Shop) {
    assert_eq!(states(&shop.run()), "passed");
    shop.base().commit("packages/lib/index", "merged\n");
}

#[test]
fn every_workspace_link_leads_to_the_merged_source() {
    let packages = "node_modules/plain node_modules/@shop/scoped packages/app/node_modules/nested \
                    node_modules/absolute node_modules/global node_modules/outside";
    let shop = monorepo("", &format!("for package in {packages}; do cat $package/index || exit; done >~/seen"));
    let lane = &shop.lane.cwd;
    link("../packages/lib", lane.join("node_modules/plain"));
    link("../../packages/lib", lane.join("node_modules/@shop/scoped"));
    link("../../lib", lane.join("packages/app/node_modules/nested"));
    link(lane.join("packages/lib"), lane.join("node_modules/absolute"));
    link(lane.join("packages/lib"), shop.home.join("global/lib"));
    link(shop.home.join("global/lib"), lane.join("node_modules/global"));
    write(lane.with_file_name("beside").join("index"), "outside\n");
    link("../../beside", lane.join("node_modules/outside"));
    pass_and_move_base(&shop);

    shop.act("/land", json!({})).ok();
    assert_eq!(shop.noted("seen"), "merged\n".repeat(5) + "outside\n");
}

#[test]
fn an_editable_install_leads_to_the_merged_source() {
    let shop = monorepo("", ".venv/bin/tool >~/seen");
    let lane = shop.lane.cwd.display();
    shop.work().write(".venv/site-packages/lib.pth", format!("{lane}/packages/lib\n"));
    write_script(shop.lane.cwd.join(".venv/bin/tool"), &format!("cat $(cat {lane}/.venv/site-packages/lib.pth)/index"));
    pass_and_move_base(&shop);

    shop.act("/land", json!({})).ok();
    assert_eq!(shop.noted("seen"), "merged\n");
}

#[test]
fn what_the_lane_has_built_is_built_again_and_not_in_the_lane() {
    let build = "if [ packages/lib/index -nt build/out ]; then cat packages/lib/index >build/out; fi";
    let shop = monorepo("", &format!("{build}; echo run >>build/log; cp build/out ~/seen"));
    shop.work().write("build/out", "old\n");
    pass_and_move_base(&shop);
    // Some shells compare whole seconds.
    let a_minute_ago = SystemTime::now() - Duration::from_secs(60);
    File::open(shop.lane.cwd.join("build/out")).unwrap().set_modified(a_minute_ago).unwrap();

    let files = shop.work().files();
    shop.act("/land", json!({})).ok();
    assert_eq!(shop.noted("seen"), "merged\n");
    assert!(shop.work().files() == files);
}

#[test]
fn a_failure_names_what_was_too_large_to_copy() {
    let shop =
        monorepo("", "test -e node_modules/small && test -e build/huge && echo >~/seen && grep old packages/lib/index");
    shop.work().write("node_modules/small", "");
    shop.work().write("build/huge", "");
    // The file is one hole, and takes no space.
    File::create(shop.lane.cwd.join("build/huge")).unwrap().set_len(9_000_000_000).unwrap();
    pass_and_move_base(&shop);

    let refusal = shop.act("/land", json!({})).fails(409, "EGATE");
    let file_system_shared_it = !shop.noted("seen").is_empty();
    assert!(file_system_shared_it || refusal.contains("too large to copy: build."), "{refusal}");
}

#[test]
fn the_setup_is_shown_and_can_be_stopped() {
    let shop = monorepo("setup = 'echo installing; echo $$ >>~/pids; exec sleep 99'", "true");
    pass_and_move_base(&shop);
    let client = shop.with("connection", "close");
    let path = shop.lane.at("/land");
    let landing = std::thread::spawn(move || client.post(&path, json!({})));
    shop.is_held(1);

    wait_until("its output", || shop.gates()["gates"][0]["log"] == "installing");
    assert_eq!(shop.gates()["gates"][0]["stage"], "setup");
    assert_eq!(shop.states(), "running passed");
    assert!(shop.drawn("gates", &shop.lane).contains("Stop the gate"));

    shop.delete(&shop.lane.at("/gates/run")).ok();
    landing.join().unwrap().fails(409, "ESTALE");
    shop.leaves_no_process();
    assert_eq!(shop.states(), "passed");
    assert!(!shop.base().has("feature"));
}
