//! The user's shell in a lane's directory. It lasts until it exits or the lane is removed.

use crate::hub::db::lane;
use crate::hub::environment::user_shell;
use crate::hub::home::{HOME_VARIABLE, text};
use crate::hub::launcher::Spec;
use crate::hub::tmux::Session;
use crate::hub::{Hub, lanes, open_files};
use crate::model::{LaneId, Result};

pub(super) async fn ensure(hub: &Hub, id: LaneId) -> Result<()> {
    let _lane = hub.lane_locks.hold(id).await;
    let lane = lane::active(&hub.db, id).await?;
    let pane = hub.home.shell_pane(id);
    if pane.is_listening().await {
        return Ok(());
    }
    lanes::require_directory(&lane)?;
    hub.tmux.kill(Session::Shell(id)).await;
    let mut env = hub.environment.base().await.clone();
    env.insert(HOME_VARIABLE.into(), text(hub.home.root()));
    lanes::add_ports(hub, &lane, &mut env).await?;
    let spec = Spec {
        program: user_shell(&env).into(),
        args: vec!["-l".into()],
        cwd: lane.agent_directory(),
        env,
        tmux: hub.tmux.clone(),
        setup: None,
        open_file_limit: open_files::users_limit(),
    };
    pane.discard();
    pane.launch(hub, Session::Shell(id), &spec, false).await
}

/// The caller holds the lane's lock.
pub async fn stop_shell(hub: &Hub, id: LaneId) {
    let pane = hub.home.shell_pane(id);
    if pane.path().exists() {
        pane.stop(hub, Session::Shell(id)).await;
        pane.discard();
    }
}
