//! Which copy of a repository's `.agenthub.toml` may run commands: the one that the user last saw and accepted.

use std::path::{Path, PathBuf};

use sea_orm::sea_query::OnConflict;
use sea_orm::{EntityTrait, IntoActiveModel};

use super::db::{lane, trusted};
use super::launcher::Setup;
use super::pipelines::{
    self,
    settings::{self, Rule},
};
use super::settings_file::SettingsFile;
use super::{Hub, access, board};
use crate::model::{Error, Event, LaneId, LaneKind, Result, Trust};

/// The launcher makes this file when the setup command has succeeded. It goes to the trash with its worktree.
fn setup_marker(row: &lane::Model) -> Option<PathBuf> {
    row.git_dir
        .as_ref()
        .filter(|_| row.kind == LaneKind::Worktree)
        .map(|git_dir| Path::new(git_dir).join("agenthub-setup-done"))
}

fn due_setup(row: &lane::Model, text: &str) -> Option<String> {
    setup_marker(row).filter(|marker| !marker.exists()).and(settings::setup(text))
}

async fn trusted_text(hub: &Hub, row: &lane::Model) -> Result<Option<String>> {
    Ok(trusted::Entity::find_by_id(&row.repo).one(&hub.db).await?.map(|trusted| trusted.text))
}

/// The command that a start in this lane has to run first.
pub(super) async fn setup(hub: &Hub, row: &lane::Model) -> Result<Option<Setup>> {
    let due = due_setup(row, &trusted_text(hub, row).await?.unwrap_or_default()).zip(setup_marker(row));
    Ok(due.map(|(command, marker)| Setup { command, marker, cwd: Some(row.cwd.clone().into()) }))
}

/// What governs a lane.
pub(super) struct Governing {
    pub rules: Vec<Rule>,
    /// Gates that aren't trusted hold a landing back, and can't be run.
    pub is_trusted: bool,
    pub setup: Option<String>,
}

/// The trusted copy, so that no edit of the file takes a gate away. Only without one is the file itself read.
pub(super) async fn governing(hub: &Hub, row: &lane::Model) -> Result<Governing> {
    let trusted = trusted_text(hub, row).await?;
    if let Some((rules, text)) = trusted.and_then(|text| Some((settings::rules(&text, &row.pipeline, row.tool)?, text)))
    {
        return Ok(Governing { rules, is_trusted: true, setup: settings::setup(&text) });
    }
    pipelines::stages_of(row)?;
    let rules = settings::rules(SettingsFile::read(&settings::path(&row.repo))?.text()?, &row.pipeline, row.tool);
    Ok(Governing { rules: rules.unwrap_or_default(), is_trusted: false, setup: None })
}

pub async fn show(hub: &Hub, id: LaneId) -> Result<Trust> {
    let row = lane::active(&hub.db, id).await?;
    let (text, accepted) = (
        SettingsFile::read(&settings::path(&row.repo))?.text()?.to_owned(),
        trusted_text(hub, &row).await?.unwrap_or_default(),
    );
    let (setup, offered) = (due_setup(&row, &accepted), due_setup(&row, &text));
    Ok(Trust { digest: access::hash(&text), trusted: text == accepted, offers_setup: offered != setup, setup, text })
}

/// `digest` is that of the text which the user was shown.
pub async fn accept(hub: &Hub, id: LaneId, digest: &str) -> Result<Trust> {
    let (repo, shown) = (lane::active(&hub.db, id).await?.repo, show(hub, id).await?);
    if shown.digest != digest {
        return Err(Error::StaleSettings);
    }
    settings::pipelines(&repo)?;
    let renewal = OnConflict::column(trusted::Column::Repo).update_column(trusted::Column::Text).to_owned();
    trusted::Entity::insert(trusted::Model { repo: repo.clone(), text: shown.text }.into_active_model())
        .on_conflict(renewal)
        .exec_without_returning(&hub.db)
        .await?;
    for lane in board::subscribe(hub).0.into_iter().filter(|lane| lane.repo == repo) {
        board::announce(hub, Event::WorkChanged(lane.id));
    }
    show(hub, id).await
}
