//! What changed from each checkpoint to the next.

use futures::{StreamExt, TryStreamExt, stream};

use super::checkpoints;
use super::work::Work;
use crate::hub::Hub;
use crate::model::{ChangedFile, Checkpoint, LaneId, Result};

const AT_ONCE: usize = 4;

/// The newest first. The oldest has nothing to be compared with.
pub async fn between_checkpoints(hub: &Hub, id: LaneId) -> Result<Vec<(Checkpoint, Option<Vec<ChangedFile>>)>> {
    let (git, all) = (&Work::of(hub, id).await?.workdir.objects(), &checkpoints::list(hub, id).await?);
    let step = |index: usize| async move {
        let files = match all.get(index + 1) {
            Some(before) if before.commit == all[index].commit => Some(Vec::new()),
            Some(before) => Some(git.changed_files(&before.commit, &all[index].commit).await?),
            None => None,
        };
        Ok((all[index].clone(), files))
    };
    stream::iter(0..all.len()).map(step).buffered(AT_ONCE).try_collect().await
}
