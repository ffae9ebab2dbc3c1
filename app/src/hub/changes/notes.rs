//! What a review leaves on a lane's changes: viewed marks, and comments that go to the agent as one message.

use std::collections::HashMap;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, PaginatorTrait, QueryFilter, Set, TransactionTrait};

use super::anchors::Mover;
pub use super::anchors::quote_of;
use super::work::Work;
use super::{look, object_id};
use crate::hub::db::{comment, lane, viewed};
use crate::hub::{Hub, board, messages};
use crate::model::{Comment, CommentId, Error, Event, LaneId, NewComment, Result, Tool};

const MAX_COMMENTS: u64 = 200;
const MAX_COMMENT_BYTES: usize = 20_000;

/// Each file that was marked, with the content that it then had.
pub async fn viewed(hub: &Hub, lane: LaneId) -> Result<HashMap<String, String>> {
    let rows = viewed::Entity::find().filter(viewed::Column::LaneId.eq(lane)).all(&hub.db).await?;
    Ok(rows.into_iter().map(|row| (row.path, row.blob)).collect())
}

/// Without a version of the file, takes its mark off.
pub async fn mark_viewed(hub: &Hub, lane: LaneId, path: String, blob: Option<String>) -> Result<()> {
    lane::active(&hub.db, lane).await?;
    viewed::Entity::delete_by_id((lane, path.clone())).exec(&hub.db).await?;
    if let Some(blob) = blob {
        let row = viewed::ActiveModel { lane_id: Set(lane), path: Set(path), blob: Set(blob) };
        viewed::Entity::insert(row).exec_without_returning(&hub.db).await?;
    }
    board::announce(hub, Event::WorkChanged(lane));
    Ok(())
}

impl From<comment::Model> for Comment {
    fn from(comment::Model { id, path, line, is_removed, quote, text, reviewer, .. }: comment::Model) -> Self {
        Self { id, path, line, removed: is_removed, outdated: false, quote, text, reviewer }
    }
}

/// Each comment at the place that its line has now.
pub async fn comments(hub: &Hub, lane: LaneId) -> Result<Vec<Comment>> {
    lane::active(&hub.db, lane).await?;
    let rows = comment::of_lane(lane).all(&hub.db).await?;
    if rows.is_empty() {
        return Ok(Vec::new());
    }
    let moving = async { Mover::new(hub, &Work::of(hub, lane).await?).into_current_files(rows.clone()).await };
    let mut comments = match moving.await {
        Ok(moved) => moved,
        // What the user wrote can still be read and dismissed while the lane's files can't be.
        Err(error) => {
            tracing::debug!("lane {lane}: comments keep their first places: {error}");
            rows.into_iter().map(Comment::from).collect()
        }
    };
    comments.sort_by_cached_key(|comment| (comment.path.clone(), comment.line, comment.id.0));
    Ok(comments)
}

/// Some comments on one file, each at the place that its line has in a version of that file.
pub async fn comments_in(hub: &Hub, lane: LaneId, ids: Vec<CommentId>, blob: Option<&str>) -> Result<Vec<Comment>> {
    let rows = comment::of_lane(lane).filter(comment::Column::Id.is_in(ids)).all(&hub.db).await?;
    let Some(blob) = blob.filter(|_| !rows.is_empty()) else {
        return Ok(rows.into_iter().map(Comment::from).collect());
    };
    let work = Work::of(hub, lane).await?;
    let mut mover = Mover::new(hub, &work);
    let mut comments = Vec::new();
    for row in rows {
        comments.push(mover.in_version(row, blob).await);
    }
    Ok(comments)
}

/// The start of a line, in one version of a file or else in the file as it is now.
pub async fn quote(hub: &Hub, lane: LaneId, path: &str, blob: Option<&str>, line: u32) -> Result<String> {
    let work = Work::of(hub, lane).await?;
    let blob = match blob {
        Some(blob) => Some(object_id(blob)?.to_owned()),
        None => work.git.object_at(&look(hub, &work).await?.snapshot.tree, path).await?,
    };
    quote_in(&work, path, blob.as_deref(), line).await
}

async fn quote_in(work: &Work, path: &str, blob: Option<&str>, line: u32) -> Result<String> {
    let no_such_line = || Error::NoSuchLine { path: path.into(), line };
    let content = work.git.blob(blob.ok_or_else(no_such_line)?).await.unwrap_or_default();
    let found =
        line.checked_sub(1).and_then(|index| content.split_inclusive(|byte| *byte == b'\n').nth(index as usize));
    Ok(quote_of(&String::from_utf8_lossy(found.ok_or_else(no_such_line)?)))
}

/// The line is quoted, so that the comment still makes sense when the file has moved on.
pub async fn add_comment(hub: &Hub, lane: LaneId, new: NewComment, reviewer: Option<Tool>) -> Result<Comment> {
    let work = Work::of(hub, lane).await?;
    let text = new.text.trim();
    if text.is_empty() || text.len() > MAX_COMMENT_BYTES || new.path.len() > 4096 {
        return Err(Error::BadComment { limit: MAX_COMMENT_BYTES });
    }
    if comment::of_lane(lane).count(&hub.db).await? >= MAX_COMMENTS {
        return Err(Error::TooManyComments { limit: MAX_COMMENTS });
    }

    let tree = look(hub, &work).await?.snapshot.tree.clone();
    let blob = match new.blob.as_deref().filter(|_| new.line.is_some()) {
        Some(blob) => Some(object_id(blob)?.to_owned()),
        None => work.git.object_at(&tree, &new.path).await?,
    };
    let quote = match new.line {
        Some(line) => quote_in(&work, &new.path, blob.as_deref(), line).await?,
        None => String::new(),
    };
    let row = comment::ActiveModel {
        lane_id: Set(lane),
        path: Set(new.path),
        line: Set(new.line),
        blob: Set(blob),
        tree: Set(Some(tree)),
        is_removed: Set(new.removed),
        quote: Set(quote),
        text: Set(text.into()),
        reviewer: Set(reviewer),
        ..Default::default()
    };
    let row = row.insert(&hub.db).await?;
    board::announce(hub, Event::WorkChanged(lane));
    Ok(row.into())
}

pub async fn dismiss(hub: &Hub, lane: LaneId, ids: &[CommentId]) -> Result<()> {
    let own = comment::Entity::delete_many().filter(comment::Column::LaneId.eq(lane));
    own.filter(comment::Column::Id.is_in(ids.iter().copied())).exec(&hub.db).await?;
    board::announce(hub, Event::WorkChanged(lane));
    Ok(())
}

/// Those that one tool's reviews have raised.
pub(in crate::hub) async fn dismiss_reviews(hub: &Hub, lane: LaneId, reviewer: Tool) -> Result<()> {
    let raised = comment::of_lane(lane).filter(comment::Column::Reviewer.eq(reviewer)).all(&hub.db).await?;
    dismiss(hub, lane, &raised.iter().map(|comment| comment.id).collect::<Vec<_>>()).await
}

/// Each comment under the place that it is about.
pub(in crate::hub) fn listed(comments: &[Comment]) -> String {
    let entry = |Comment { path, line, removed, outdated, quote, text, .. }: &Comment| {
        let line = line.map(|line| match (removed, outdated) {
            (true, _) => format!(":{line} (a removed line)"),
            (_, true) => format!(" (near line {line}; the quoted line has since been changed or removed)"),
            _ => format!(":{line}"),
        });
        let quote = if quote.is_empty() { String::new() } else { format!("> {quote}\n") };
        format!("{path}{}\n{quote}{text}", line.unwrap_or_default()).trim_start().to_owned()
    };
    comments.iter().map(entry).collect::<Vec<_>>().join("\n\n")
}

/// They are dismissed as the message is stored, so that a kill neither loses nor repeats them.
pub async fn send_comments(hub: &Hub, lane: LaneId) -> Result<()> {
    let _once = hub.named_locks.hold(format!("comments {lane}")).await;
    let mut all = comments(hub, lane).await?;
    if all.is_empty() {
        return Err(Error::EmptyMessage);
    }
    for Comment { path, quote, text, reviewer, .. } in &mut all {
        [path, quote].into_iter().chain(reviewer.map(|_| text)).for_each(|part| *part = messages::inert(part));
    }
    let text = format!("Please address these comments on your changes.\n\n{}", listed(&all));
    let transaction = hub.db.begin().await?;
    messages::enqueue(&transaction, lane, &text).await?;
    let sent = comment::Column::Id.is_in(all.iter().map(|comment| comment.id));
    comment::Entity::delete_many().filter(sent).exec(&transaction).await?;
    transaction.commit().await?;
    board::announce(hub, Event::WorkChanged(lane));
    messages::hand_over(hub, lane).await
}
