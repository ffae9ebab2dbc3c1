//! Making a lane of a directory that the user already has.

use std::path::Path;

use sea_orm::{ActiveModelTrait, ColumnTrait, QueryFilter, Set};

use super::fields::Fields;
use super::paths;
use crate::hub::db::lane::{self, State};
use crate::hub::git::Git;
use crate::hub::{Hub, board};
use crate::model::{EnsureLane, Ensured, Error, LaneKind, PathFault, Result, directory_name, given};

pub async fn ensure(hub: &Hub, request: EnsureLane) -> Result<Ensured> {
    let fields = Fields::parse(&request.title, &request.pipeline, &request.tool)?;
    let typed = request.cwd.unwrap_or_default();
    let cwd = paths::resolve(&typed).map_err(|fault| Error::BadCwd { fault, path: typed })?;
    if Path::new(&cwd).starts_with(hub.home.trash()) {
        return Err(Error::BadCwd { fault: PathFault::InTrash, path: cwd });
    }
    let git = Git::at(&cwd);
    let (checkout, branch) = tokio::join!(git.checkout(), git.current_branch());
    let (repo, git_dir) = checkout.map_or_else(|_| (cwd.clone(), None), |found| (found.repo, Some(found.git_dir)));

    let _repo = hub.named_locks.hold(repo.clone()).await;
    if let Some(existing) = lane::listed().filter(lane::Column::Cwd.eq(&cwd)).one(&hub.db).await? {
        if fields.tool.is_some_and(|tool| tool != existing.tool) {
            return Err(Error::ToolMismatch { title: existing.title, tool: existing.tool.product_name() });
        }
        given(&request.pipeline).map(|_| fields.in_repo(&repo)).transpose()?;
        return Ok(Ensured { lane: board::publish(hub, existing.id).await?, created: false });
    }
    let fields = fields.in_repo(&repo)?;
    let row = lane::ActiveModel {
        state: Set(State::Active),
        kind: Set(LaneKind::Repo),
        cwd: Set(cwd.clone()),
        repo: Set(repo),
        git_dir: Set(git_dir),
        branch: Set(branch.ok().flatten()),
        ..fields.into_row(directory_name(&cwd))
    };
    let row = row.insert(&hub.db).await?;
    Ok(Ensured { lane: board::publish(hub, row.id).await?, created: true })
}
