//! Moving and deleting whole directories.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tokio::process::Command;

use crate::hub::home::{AtPath, create_private_dir};
use crate::hub::{blocking, process};
use crate::model::Result;

/// A repository can be on another disk than the trash. There, the source goes only once the copy is whole.
pub async fn move_directory(from: &Path, to: &Path) -> Result<()> {
    create_private_dir(to.parent().unwrap_or(to))?;
    match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
        renamed => return renamed.at(from),
    }
    if !to.exists() {
        let draft = to.with_extension("partial");
        delete_directory(&draft)?;
        process::stdout("cp", Command::new("cp").arg("-RPp").arg(from).arg(&draft)).await?;
        fs::rename(&draft, to).at(to)?;
    }
    // The move counts as done even if some of the source won't go. That loses its name first, so that what a kill
    // leaves of it is never taken for a whole copy.
    let (from, remains) = (from.to_owned(), from.with_added_extension("moved"));
    let deleting = move || {
        delete_directory(&remains)?;
        fs::rename(&from, &remains).at(&from)?;
        delete_directory(&remains)
    };
    if let Err(error) = blocking(deleting).await? {
        tracing::warn!("moved, but not all of the source could be deleted: {error}");
    }
    Ok(())
}

/// Deletes all that it can, following no links, and names the first thing that wouldn't go.
pub fn delete_directory(path: &Path) -> Result<()> {
    match path.symlink_metadata() {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(()),
        Ok(found) if !found.is_dir() => fs::remove_file(path).at(path),
        _ => {
            // Some tools, such as Go's, leave read-only directories behind.
            let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
            let outcomes: Vec<_> =
                path.read_dir().at(path)?.map(|entry| delete_directory(&entry.at(path)?.path())).collect();
            outcomes.into_iter().collect::<Result<()>>()?;
            fs::remove_dir(path).at(path)
        }
    }
}
