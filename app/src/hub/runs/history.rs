//! Reading runs.

use sea_orm::{ColumnTrait, EntityTrait, QueryFilter, QuerySelect, Select};

use crate::hub::Hub;
use crate::hub::db::{lane, run};
use crate::model::{Error, HistoryQuery, Result, Run, RunId, RunPage};

const PAGE: u64 = 50;
const LARGEST_PAGE: u64 = 200;

pub async fn live(hub: &Hub) -> Result<Vec<Run>> {
    with_titles(hub, run::live()).await
}

pub async fn get(hub: &Hub, id: RunId) -> Result<Run> {
    with_titles(hub, run::Entity::find_by_id(id)).await?.pop().ok_or(Error::NoSuchRun { id })
}

/// A removed lane's runs stay in the history.
pub async fn history(hub: &Hub, query: HistoryQuery) -> Result<RunPage> {
    let mut select = run::newest_first();
    if let Some(id) = query.lane_id {
        lane::Entity::find_by_id(id).one(&hub.db).await?.ok_or(Error::NoSuchLane { id })?;
        select = run::of_lane(id);
    }
    if let Some(before) = query.before {
        select = select.filter(run::Column::Id.lt(before));
    }
    let limit = query.limit.unwrap_or(PAGE).clamp(1, LARGEST_PAGE);
    let mut runs = with_titles(hub, select.limit(limit + 1)).await?;
    let has_more = runs.len() as u64 > limit;
    runs.truncate(limit as usize);
    Ok(RunPage { next: runs.last().map(|run| run.id).filter(|_| has_more), runs })
}

async fn with_titles(hub: &Hub, select: Select<run::Entity>) -> Result<Vec<Run>> {
    let rows = select.find_also_related(lane::Entity).all(&hub.db).await?;
    Ok(rows.into_iter().map(|(run, lane)| run.into_run(lane.map(|lane| lane.title).unwrap_or_default())).collect())
}
