//! Credentials: the user's token, sign-in codes, signed-in browsers, and each run's own.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::sync::Mutex;
use std::time::Duration;

use sea_orm::{ActiveModelTrait, ColumnTrait, EntityTrait, QueryFilter, Set};
use sha2::{Digest, Sha256};
use tokio::sync::watch;

use super::config::Config;
use super::db::{browser, run, subscription};
use super::home::{AtPath, Home, write_private};
use super::locks::guard;
use super::{Hub, qr};
use crate::model::{Error, Invitation, LaneId, Result, Time};

/// Set in an agent's pane: its lane, the credential that reports on it, and its drop box.
pub const LANE_VARIABLE: &str = "AGENTHUB_LANE";
pub const CREDENTIAL_VARIABLE: &str = "AGENTHUB_CREDENTIAL";
pub const DROP_VARIABLE: &str = "AGENTHUB_DROP";

pub const SIGN_IN_PATH: &str = "/signin";
pub const CODE_LIFETIME: Duration = Duration::from_secs(15 * 60);

#[derive(Clone, Debug, PartialEq)]
pub enum Caller {
    /// Holds the token.
    User { token_hash: String },
    /// Holds a signed-in browser's cookie, and perhaps its key as well.
    Browser { id_hash: String, has_key: bool },
    /// The agent of a live run.
    Agent(LaneId),
}

impl Caller {
    pub fn browser(&self) -> Option<&str> {
        if let Self::Browser { id_hash, .. } = self { Some(id_hash) } else { None }
    }
}

/// What a browser keeps: `id` in its cookie, `key` in its origin's storage.
pub struct BrowserSecrets {
    pub id: String,
    pub key: String,
}

pub(super) struct Access {
    token_hash: Mutex<String>,
    codes: Mutex<Codes>,
    sign_outs: watch::Sender<()>,
}

impl Access {
    pub(super) fn open(home: &Home) -> Result<Self> {
        let mut token = match std::fs::read_to_string(home.token()) {
            Err(error) if error.kind() == ErrorKind::NotFound => String::new(),
            read => read.at(home.token())?.trim().to_owned(),
        };
        if token.is_empty() {
            token = new_secret();
            write_private(&home.token(), token.as_bytes())?;
        }
        Ok(Self { token_hash: hash(&token).into(), codes: Mutex::default(), sign_outs: watch::Sender::new(()) })
    }
}

/// Unused sign-in codes, by hash, with when each expires. The wall clock is used because it runs through a suspend.
#[derive(Default)]
struct Codes(HashMap<String, Time>);

impl Codes {
    fn issue(&mut self, now: Time) -> String {
        let code = new_secret();
        self.0.retain(|_, expiry| *expiry > now);
        self.0.insert(hash(&code), Time(now.0 + CODE_LIFETIME.as_millis() as i64));
        code
    }

    fn redeem(&mut self, code: &str, now: Time) -> bool {
        self.0.remove(&hash(code)).is_some_and(|expiry| expiry > now)
    }
}

pub(super) fn new_secret() -> String {
    hex::encode(rand::random::<[u8; 20]>())
}

/// Secrets are compared as hashes, so the time that a comparison takes tells nothing about them.
pub(super) fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

pub fn issue_code(hub: &Hub) -> String {
    guard(&hub.access.codes).issue(Time::now())
}

pub fn sign_in_link(origin: &str, code: &str) -> String {
    format!("{origin}{SIGN_IN_PATH}?code={code}")
}

/// A link for another device: at the page's own origin if that is one of `config.toml`'s, or else at the first of them.
pub fn invite(hub: &Hub, page_origin: &str) -> Result<Invitation> {
    let origins = Config::load(&hub.home)?.origins;
    let origin =
        origins.iter().find(|origin| origin.url == page_origin).or(origins.first()).ok_or(Error::NoRemoteAddress)?;
    let url = sign_in_link(&origin.url, &issue_code(hub));
    Ok(Invitation { qr_svg: qr::svg(&url)?, url })
}

/// Spends a sign-in code.
pub async fn sign_in(hub: &Hub, code: &str) -> Result<Option<BrowserSecrets>> {
    if !guard(&hub.access.codes).redeem(code, Time::now()) {
        return Ok(None);
    }
    let secrets = BrowserSecrets { id: new_secret(), key: new_secret() };
    let (id_hash, key_hash) = (Set(hash(&secrets.id)), Set(hash(&secrets.key)));
    browser::ActiveModel { id_hash, key_hash, created_at: Set(Time::now()) }.insert(&hub.db).await?;
    Ok(Some(secrets))
}

/// Revokes one browser, or all of them, and says how many that was.
pub async fn sign_out(hub: &Hub, id_hash: Option<&str>) -> Result<u64> {
    let browsers = id_hash.map_or_else(browser::Entity::delete_many, |id_hash| {
        browser::Entity::delete_many().filter(browser::Column::IdHash.eq(id_hash))
    });
    let deleted = browsers.exec(&hub.db).await?;
    hub.access.sign_outs.send_replace(());
    Ok(deleted.rows_affected)
}

/// Replaces the token, and takes back all that the old one could have handed out: sign-in links, signed-in browsers and
/// push subscriptions. Says how many browsers that was.
pub async fn rotate_token(hub: &Hub) -> Result<u64> {
    {
        let (token, mut token_hash) = (new_secret(), guard(&hub.access.token_hash));
        write_private(&hub.home.token(), token.as_bytes())?;
        *token_hash = hash(&token);
    }
    guard(&hub.access.codes).0.clear();
    subscription::Entity::delete_many().exec(&hub.db).await?;
    sign_out(hub, None).await
}

/// Completes when the caller's credential has been revoked, so that its open sockets can be closed.
pub async fn revoked(hub: &Hub, caller: &Caller) {
    let mut sign_outs = hub.access.sign_outs.subscribe();
    loop {
        let is_revoked = match caller {
            Caller::User { token_hash } => *token_hash != *guard(&hub.access.token_hash),
            Caller::Browser { id_hash, .. } => {
                matches!(browser::Entity::find_by_id(id_hash).one(&hub.db).await, Ok(None))
            }
            Caller::Agent(_) => false,
        };
        if is_revoked || sign_outs.changed().await.is_err() {
            return;
        }
    }
}

pub async fn bearer(hub: &Hub, secret: &str) -> Result<Option<Caller>> {
    let hash = hash(secret);
    if hash == *guard(&hub.access.token_hash) {
        return Ok(Some(Caller::User { token_hash: hash }));
    }
    let run = run::live().filter(run::Column::CredentialHash.eq(hash)).one(&hub.db).await?;
    Ok(run.map(|run| Caller::Agent(run.lane_id)))
}

pub async fn browser(hub: &Hub, id: &str, key: Option<&str>) -> Result<Option<Caller>> {
    let row = browser::Entity::find_by_id(hash(id)).one(&hub.db).await?;
    Ok(row.map(|row| Caller::Browser { has_key: key.map(hash) == Some(row.key_hash), id_hash: row.id_hash }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_works_once_and_only_in_time() {
        let (mut codes, last_moment) = (Codes::default(), CODE_LIFETIME.as_millis() as i64 - 1);
        let (prompt, late) = (codes.issue(Time(0)), codes.issue(Time(0)));
        assert!(codes.redeem(&prompt, Time(last_moment)));
        assert!(!codes.redeem(&prompt, Time(last_moment)));
        assert!(!codes.redeem(&late, Time(last_moment + 1)));
    }
}
