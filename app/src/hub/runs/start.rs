//! Starting a lane's tool, or adopting the run that is there.

use std::path::Path;

use sea_orm::{ActiveModelTrait, EntityTrait, Set};

use super::{session, watch};
use crate::hub::access::{self, CREDENTIAL_VARIABLE, DROP_VARIABLE, LANE_VARIABLE};
use crate::hub::config::Config;
use crate::hub::db::{lane, run};
use crate::hub::home::{HOME_VARIABLE, text};
use crate::hub::launcher::{Setup, Spec};
use crate::hub::pipelines::{self, DropBox};
use crate::hub::tmux::Session;
use crate::hub::tools::{Conversation, Installed, Launch, Own, fits_argument};
use crate::hub::{Hub, board, lanes, messages, open_files, status, trust};
use crate::model::{CheckpointKind, Error, LaneId, Result, RunId, RunStatus, StartRun, Started, Time};

pub async fn start(hub: &Hub, id: LaneId, request: StartRun) -> Result<Started> {
    let _lane = hub.lane_locks.hold(id).await;
    let live = running(hub, id).await?;
    // Read only now, because closing a run that was found dead can change the lane's session.
    let lane = lane::active(&hub.db, id).await?;
    // A live run is the session to go on with, even before its id is known.
    let request = StartRun { resume: request.resume && live.is_none(), ..request };
    let launch = Launch::parse(lane.tool, &request, lane.session_id.as_deref())?;
    if let Some(effort) = &launch.effort {
        Installed::check_effort(hub, lane.tool, effort).await?;
    }
    if let Some(run) = live {
        return match launch.prompt {
            Some(_) => Err(Error::AlreadyRunning),
            None => Ok(Started { run: run.into_run(lane.title), adopted: true }),
        };
    }
    lanes::require_directory(&lane)?;
    let mut installed = Installed::of(hub, lane.tool).await?;
    installed.path()?;
    lanes::add_ports(hub, &lane, &mut installed.env).await?;
    // A `PORT` that the user has set for the tool stands.
    installed.env.extend(Config::load(&hub.home)?.tool(lane.tool).env);
    let setup = trust::setup(hub, &lane).await?.filter(|_| !request.skip_setup);

    // The row comes first: a pane must never exist that the next start of the server knows nothing about.
    let credential = access::new_secret();
    let run = launched_row(&lane, &launch, &credential).insert(&hub.db).await?;
    if let Err(error) = open_pane(hub, &lane, run.id, &launch, installed, credential, setup).await {
        hub.tmux.kill(Session::Agent(id)).await;
        hub.home.run_pane(run.id).discard();
        run::Entity::delete_by_id(run.id).exec(&hub.db).await?;
        // Another request may have published the lane while the row was there.
        board::publish(hub, id).await?;
        return Err(error);
    }
    follow(hub, &run).await?;
    Ok(Started { run: run.into_run(lane.title), adopted: false })
}

/// The board has to know a run before it takes its status. The run is watched even if that fails.
async fn follow(hub: &Hub, run: &run::Model) -> Result<()> {
    let synced = session::sync_lane(&hub.db, run.lane_id).await;
    let published = board::publish(hub, run.lane_id).await;
    watch::spawn(hub, run);
    if let Some(id) = &run.session_id {
        session::note(hub, run, id).await?;
    }
    synced.and(published.map(drop))
}

/// The lane's live run. A session of the lane's name that has no run gets one, rather than being replaced.
async fn running(hub: &Hub, id: LaneId) -> Result<Option<run::Model>> {
    if let Some(run) = run::live_in(&hub.db, id).await? {
        if watch::is_alive(hub, &run).await? {
            return Ok(Some(run));
        }
        watch::finish(hub, &run, RunStatus::Lost).await?;
    } else if hub.tmux.exists(Session::Agent(id)).await? {
        let run = new_row(&lane::active(&hub.db, id).await?, &access::new_secret()).insert(&hub.db).await?;
        follow(hub, &run).await?;
        return Ok(Some(run));
    }
    Ok(None)
}

fn new_row(lane: &lane::Model, credential: &str) -> run::ActiveModel {
    run::ActiveModel {
        lane_id: Set(lane.id),
        tool: Set(lane.tool),
        status: Set(RunStatus::Running),
        resumed: Set(false),
        credential_hash: Set(access::hash(credential)),
        started_at: Set(Time::now()),
        ..Default::default()
    }
}

fn launched_row(lane: &lane::Model, launch: &Launch, credential: &str) -> run::ActiveModel {
    let settings = launch.settings();
    run::ActiveModel {
        session_id: Set(launch.session_id().map(String::from)),
        resumed: Set(!matches!(launch.conversation, Conversation::New(_))),
        model: Set(settings.model),
        effort: Set(settings.effort),
        permission_mode: Set(settings.permission_mode),
        sandbox: Set(settings.sandbox),
        approval: Set(settings.approval),
        prompt: Set(launch.prompt.clone()),
        ..new_row(lane, credential)
    }
}

async fn open_pane(
    hub: &Hub,
    lane: &lane::Model,
    run: RunId,
    launch: &Launch,
    installed: Installed,
    credential: String,
    setup: Option<Setup>,
) -> Result<()> {
    let pane = hub.home.run_pane(run);
    let program = installed.path()?.to_owned();
    let (drop_box, stages) = (DropBox::of(pane.clone()), pipelines::stages_of(lane).unwrap_or_default());
    pane.discard();
    drop_box.open(&stages)?;
    let cwd = lane.agent_directory();
    let worktree = (cwd != Path::new(&lane.cwd)).then(|| lane.cwd.clone());
    let mut briefing = pipelines::briefing(&text(&hub.program), &stages);
    if let Some(top) = &worktree {
        briefing += &format!(" The paths in AgentHub's messages are relative to the top of the worktree, {top}.");
    }
    let own = Own {
        program: text(&hub.program),
        hook: pane.reporter(hub, "hook")?,
        drop_directory: text(&drop_box.directory()),
        briefing,
        worktree,
        places: [cwd.clone(), lane.tool.data_dir(&installed.env)],
    };
    let args = launch.args(&installed.extra_args, &own);
    let mut env = installed.env;
    env.extend(lane.tool.variables().iter().map(|&(name, value)| (name.into(), value.into())));
    env.insert(HOME_VARIABLE.into(), text(hub.home.root()));
    env.insert(LANE_VARIABLE.into(), lane.id.to_string());
    env.insert(CREDENTIAL_VARIABLE.into(), credential);
    env.insert(DROP_VARIABLE.into(), own.drop_directory);
    let open_file_limit = open_files::users_limit();
    let spec = Spec { program, args, cwd, env, tmux: hub.tmux.clone(), setup, open_file_limit };
    if launch.prompt.is_some() {
        status::note_turn(hub, lane.id, CheckpointKind::TurnStart, false).await;
    }
    pane.launch(hub, Session::Agent(lane.id), &spec, lane.tool.is_tapped()).await?;
    match launch.prompt.as_deref().filter(|prompt| !fits_argument(prompt)) {
        Some(prompt) => messages::queue_prompt(hub, lane.id, prompt).await,
        None => Ok(()),
    }
}
