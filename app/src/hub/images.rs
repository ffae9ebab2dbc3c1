//! Images for messages. Both tools attach an image whose path is pasted, so each is kept as a file.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use sea_orm::{EntityTrait, QuerySelect};
use sha2::{Digest, Sha256};

use super::db::message;
use super::home::{AtPath, create_private_dir, write_private};
use super::{Hub, blocking};
use crate::model::{Error, Result};

/// What both models take.
const FORMATS: [&str; 4] = ["png", "jpg", "gif", "webp"];
/// Long enough for any draft. The tools keep their own copy of an image that was sent.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 3600);

/// Stores an image, and returns the name that a message refers to it by.
pub async fn store(hub: &Hub, bytes: Vec<u8>) -> Result<String> {
    let format = infer::get(&bytes).map(|kind| kind.extension()).filter(|format| FORMATS.contains(format));
    let (format, directory) = (format.ok_or(Error::BadImage)?, hub.home.images());
    let queued: Vec<String> =
        message::Entity::find().select_only().column(message::Column::Images).into_tuple().all(&hub.db).await?;
    let _directory = hub.named_locks.hold(super::home::text(&directory)).await;
    blocking(move || {
        create_private_dir(&directory)?;
        for old in directory.read_dir().at(&directory)?.flatten() {
            let age = old.metadata().ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
            if age > Some(KEPT_FOR) && !queued.iter().any(|names| names.contains(&*old.file_name().to_string_lossy())) {
                let _ = fs::remove_file(old.path());
            }
        }
        let name = format!("{}.{format}", hex::encode(&Sha256::digest(&bytes)[..12]));
        write_private(&directory.join(&name), &bytes).map(|()| name)
    })
    .await?
}

pub(super) fn path(hub: &Hub, name: &str) -> Result<PathBuf> {
    let is_stored_name = name
        .split_once('.')
        .is_some_and(|(hash, format)| hash.bytes().all(|byte| byte.is_ascii_hexdigit()) && FORMATS.contains(&format));
    let path = Some(hub.home.images().join(name)).filter(|path| is_stored_name && path.is_file());
    path.ok_or_else(|| Error::NoSuchImage { name: name.into() })
}

/// An image's media type and bytes.
pub async fn read(hub: &Hub, name: &str) -> Result<(&'static str, Vec<u8>)> {
    let path = path(hub, name)?;
    let bytes = tokio::fs::read(&path).await.at(path)?;
    Ok((media_type(&bytes)?, bytes))
}

/// Never SVG, which can hold scripts.
pub(super) fn media_type(bytes: &[u8]) -> Result<&'static str> {
    let kind = infer::get(bytes).filter(|kind| kind.matcher_type() == infer::MatcherType::Image);
    Ok(kind.ok_or(Error::BadImage)?.mime_type())
}
