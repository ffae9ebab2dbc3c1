//! Going back to a checkpoint from before an update.

use serde_json::json;

use crate::support::App;

#[test]
fn a_restore_from_before_an_update_never_reverts_the_base() {
    let app = App::start();
    let repo = app.repo("shop");
    let (lane, work) = app.branch_off(&repo, "fix");
    work.write("own", "first\n");
    repo.commit("theirs", "theirs\n");
    app.post(&lane.at("/update"), json!({})).ok();
    let (updated, before) = (work.commit("own", "second\n"), app.checkpoints(&lane).remove(0));

    let undo = app.restore(&lane, &before).ok()["undo"].clone();
    assert_eq!((work.read("own"), app.changed(&lane, "")), ("first\n".into(), vec!["own".into()]));
    app.restore(&lane, &undo).ok();
    assert_eq!([work.git("rev-parse HEAD"), work.git("status --short")], [updated, String::new()]);
    app.restore(&lane, &before).ok();
    app.land(&lane, json!({})).ok();
    assert_eq!([repo.read("own"), repo.read("theirs")], ["first\n", "theirs\n"]);
}
