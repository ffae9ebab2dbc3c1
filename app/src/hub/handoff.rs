//! Handing a lane's work to the other tool, in a new worktree lane with exactly the same files.

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, IntoActiveModel, NotSet, QueryFilter, QueryOrder, Set};

use super::changes::work::Work;
use super::db::{landing, lane, run};
use super::git::{Capture, Snapshot, Transition};
use super::messages::inert;
use super::sessions::Sessions;
use super::{Hub, changes, gates, lanes, operations, process, race, runs, usage};
use crate::model::{
    Entry, Error, GateState, HandOff, Lane, LaneId, LaneKind, LargeFiles, NewWorktree, OperationKind, Passage, Result,
    Scope, Speaker, Time, given, shortened,
};

const SECTIONS: [&str; 6] = ["The task", "Recent messages", "Stage", "Changed files", "Other files", "Failing gates"];
const MESSAGES_QUOTED: usize = 6;
const MESSAGE_CHARS: usize = 1500;
const TASK_CHARS: usize = 20_000;
const FILES_NAMED: usize = 100;

/// What the user and the agent said at one end of the lane's session. Nothing if its transcript can't be read.
async fn said(hub: &Hub, row: &lane::Model, from: Option<u64>) -> Vec<Entry> {
    let Some(session) = row.session_id.clone() else { return Vec::new() };
    let read = usage::look(hub, Scope::default(), move |view| {
        Sessions::new(view)?.conversation(&session, Passage { from, ..Passage::default() })
    });
    let entries = read.await.map(|page| page.entries).unwrap_or_default();
    entries.into_iter().filter(|entry| matches!(entry.speaker, Speaker::User | Speaker::Agent)).collect()
}

/// What the lane's agent was first asked since its last landing or, in a `repo` lane, in its last run.
pub(super) async fn task(hub: &Hub, row: &lane::Model) -> Result<String> {
    let since = match row.kind {
        LaneKind::Worktree => landing::done(row.id).one(&hub.db).await?.map(|landed| landed.created_at),
        LaneKind::Repo => run::of_lane(row.id).one(&hub.db).await?.map(|run| run.started_at),
    };
    let since = since.unwrap_or(Time(0));
    let prompted = run::Entity::find().filter(run::Column::LaneId.eq(row.id)).filter(run::Column::Prompt.is_not_null());
    let first = prompted.filter(run::Column::StartedAt.gte(since)).order_by_asc(run::Column::Id).one(&hub.db).await?;
    let mut task = first.and_then(|run| run.prompt);
    for end in [Some(0), None] {
        if task.is_none() {
            let is_it = |entry: &Entry| entry.speaker == Speaker::User && entry.at.is_none_or(|at| at.0 >= since.0);
            task = said(hub, row, end).await.into_iter().find(is_it).map(|entry| entry.text);
        }
    }
    let task = task.as_ref().unwrap_or(&row.title);
    Ok(shortened(row.handed_from.and_then(|_| task_in_brief(task)).unwrap_or(task), TASK_CHARS))
}

fn heading(title: &str) -> String {
    format!("\n\n## {title}\n")
}

/// The rest of a brief is about the files as they were then.
fn task_in_brief(brief: &str) -> Option<&str> {
    let rest = brief.split_once(&heading(SECTIONS[0]))?.1;
    Some(&rest[..SECTIONS.iter().filter_map(|title| rest.find(&heading(title))).min().unwrap_or(rest.len())])
}

pub async fn brief(hub: &Hub, id: LaneId) -> Result<String> {
    let work = Work::of(hub, id).await?;
    let row = &work.row;
    let survey = changes::look(hub, &work).await?;
    let files = &survey.files;
    let said = said(hub, row, None).await;
    let author = row.tool.product_name();
    let messages = said[said.len().saturating_sub(MESSAGES_QUOTED)..].iter().map(|entry| {
        format!(
            "{}: {}",
            if entry.speaker == Speaker::User { "User" } else { author },
            shortened(&entry.text, MESSAGE_CHARS)
        )
    });
    let named = files
        .iter()
        .take(FILES_NAMED)
        .map(|file| format!("- {} ({}, +{} -{})", file.path, file.status, file.added, file.removed));
    let more = (files.len() > FILES_NAMED).then(|| format!("- and {} more", files.len() - FILES_NAMED));
    // Settings that can't be read needn't hold the work up.
    let reports = gates::list(hub, id).await.into_iter().flat_map(|all| all.gates.into_iter().chain(all.review));
    let failing = reports.filter(|report| report.gate.state == GateState::Failed).map(|report| {
        format!(
            "{} {} ({}):\n{}",
            report.gate.stage,
            report.gate.kind,
            report.gate.subject,
            gates::quoted(&report.log, MESSAGE_CHARS)
        )
        .trim()
        .to_owned()
    });
    let bodies = [
        task(hub, row).await?,
        inert(&messages.collect::<Vec<_>>().join("\n\n")),
        row.stage.clone().unwrap_or_default(),
        inert(&named.chain(more).collect::<Vec<_>>().join("\n")),
        inert(&super::landing::leftovers_in_words(&survey.snapshot)),
        failing.collect::<Vec<_>>().join("\n\n"),
    ];
    let sections = SECTIONS.iter().zip(bodies).filter(|(_, body)| !body.is_empty());
    let sections: String = sections.map(|(title, body)| heading(title) + &body).collect();
    Ok(format!(
        "You are taking this work over from {author}. Its changes are already in this directory. Read them, then continue.{sections}"
    ))
}

/// The old lane stays as it is, but no longer does anything by itself.
pub async fn hand_off(hub: &Hub, id: LaneId, request: HandOff) -> Result<Lane> {
    operations::run(hub, id, OperationKind::HandOff, Box::pin(hand_over_files(hub, id, request))).await
}

async fn hand_over_files(hub: &Hub, id: LaneId, request: HandOff) -> Result<Lane> {
    let (work, alone) = super::landing::claim(hub, id).await?;
    let tool = work.row.tool.other();
    let (survey, Capture { snapshot, .. }) = super::landing::capture_to_commit(hub, &work, LargeFiles::Include).await?;
    let fork = survey.base.as_ref().map(|base| base.fork.clone());
    let head = match &snapshot.parents[..] {
        [] => return Err(Error::NoCommits { path: work.row.repo }),
        [head] => head,
        _ => return Err(Error::GitIsBusy { path: work.row.cwd }),
    };
    let brief = match given(&request.brief) {
        Some(brief) => brief.into(),
        None => brief(hub, id).await?,
    };
    let start = race::safe_start(hub, tool, brief, request.model, request.effort).await?;
    let new = NewWorktree {
        source_repo: Some(work.row.repo.clone()),
        title: Some(format!("{} ({})", shortened(lanes::split_title(&work.row.title).0, 900), tool.product_name())),
        base: Some(head.clone()),
        pipeline: Some(work.row.pipeline.clone()),
        tool: Some(tool.to_string()),
        ..NewWorktree::default()
    };
    let new = Box::pin(lanes::create_worktree(hub, new)).await?.id;
    if let Err(error) = take_over(hub, &work, &snapshot, fork, new).await {
        process::uncancellable(race::take_back(hub, new)).await;
        return Err(error);
    }
    // While the lock is held, no message of autopilot's can be typed.
    process::uncancellable(runs::stand_down(hub, id)).await?;
    drop(alone);
    process::uncancellable(runs::start(hub, new, start)).await?;
    super::board::publish(hub, new).await
}

async fn take_over(hub: &Hub, old: &Work, snapshot: &Snapshot, fork: Option<String>, new: LaneId) -> Result<()> {
    let row = &old.row;
    let linked = lane::ActiveModel {
        handed_from: Set(Some(row.id)),
        subdirectory: Set(lanes::subdirectory_of(row).await?),
        // A `repo` lane's work is for the branch that it is on.
        base_branch: Set(if row.base_commit.is_some() {
            row.base_branch.clone()
        } else {
            old.git.current_branch().await?
        }),
        base_commit: fork.map_or(NotSet, |commit| Set(Some(commit))),
        stage: Set(row.stage.clone()),
        stage_since: Set(row.stage.as_ref().map(|_| Time::now())),
        ..lane::change(new)
    };
    linked.update(&hub.db).await?;
    gates::dropped::hand_on(hub, row.id, new).await?;
    // What has landed already is no part of the new lane's changes either.
    for landed in landing::done(row.id).all(&hub.db).await?.into_iter().rev() {
        landing::ActiveModel { id: NotSet, lane_id: Set(new), ..landed.into_active_model().reset_all() }
            .insert(&hub.db)
            .await?;
    }
    let work = Work::of(hub, new).await?;
    // The new lane has a store of its own, so the files reach it through the repository.
    old.workdir.export(std::slice::from_ref(&snapshot.commit), &snapshot.parents).await?;
    let clean = work.capture(hub).await?;
    let mut transition = Transition::new(&work.workdir, clean.snapshot.branch.clone())?;
    transition.switch(&clean.index, &clean.snapshot.tree, &snapshot.tree).await?;
    transition.find_outgoing().await?;
    // A file that is ignored, but was staged by force, counts only if it is staged here too.
    let incoming: Vec<_> = transition.incoming().map(Into::into).collect();
    transition.apply("AgentHub: hand off").await?;
    if !work.git.ignored_among(&incoming).await?.is_empty() {
        work.workdir.repository().force_tree(&snapshot.tree).await?;
    }
    changes::look_soon(hub, new);
    Ok(())
}
