//! Web Push: browsers' subscriptions, and sending to them. A push service sees only ciphertext.

use std::io::ErrorKind;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{HeaderValue, Request, Uri};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use sea_orm::sea_query::OnConflict;
use sea_orm::{ColumnTrait, EntityTrait, IntoActiveModel, PaginatorTrait, QueryFilter};
use serde_json::{Value, json};
use ureq::tls::TlsConfig;
use web_push_native::WebPushBuilder;
use web_push_native::p256::PublicKey;
use web_push_native::p256::ecdsa::signature::Signer;
use web_push_native::p256::ecdsa::{Signature, SigningKey};

use crate::hub::access::Caller;
use crate::hub::db::subscription::{Column, Entity, Model};
use crate::hub::home::{AtPath, text, write_private};
use crate::hub::{Hub, blocking};
use crate::model::{Error, Language, Result, Subscription, Time};

const MAX_SUBSCRIPTIONS: u64 = 100;
const MAX_ENDPOINT_BYTES: usize = 4096;
/// How long a push service keeps a notification for a device that is off. Later it would be stale.
const LIFETIME: Duration = Duration::from_secs(3600);
const PATIENCE: Duration = Duration::from_secs(20);
/// Push services demand a contact, and a private server has none to give.
const CONTACT: &str = "mailto:agenthub@example.com";

/// The server's VAPID key, made at its first use.
async fn signing_key(hub: &Hub) -> Result<SigningKey> {
    let path = hub.home.push_key();
    let _file = hub.named_locks.hold(text(&path)).await;
    let bytes = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let bytes = rand::random::<[u8; 32]>();
            write_private(&path, &bytes).map(|()| bytes.into())?
        }
        read => read.at(&path)?,
    };
    SigningKey::from_slice(&bytes).map_err(std::io::Error::other).at(path)
}

fn public_half(key: &SigningKey) -> String {
    BASE64.encode(key.verifying_key().to_encoded_point(false))
}

/// What a browser subscribes with.
pub async fn public_key(hub: &Hub) -> Result<String> {
    Ok(public_half(&signing_key(hub).await?))
}

fn builder(to: &Model) -> Option<WebPushBuilder> {
    let endpoint: Uri = to.endpoint.parse().ok().filter(|_| to.endpoint.len() <= MAX_ENDPOINT_BYTES)?;
    let host = endpoint.host()?.trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback());
    let is_private = endpoint.scheme_str()? == "https" || (endpoint.scheme_str()? == "http" && is_local);
    let decoded = |text: &str| BASE64.decode(text.trim_end_matches('=')).ok();
    let (key, auth) =
        (PublicKey::from_sec1_bytes(&decoded(&to.public_key)?).ok()?, <[u8; 16]>::try_from(decoded(&to.auth)?).ok()?);
    is_private.then(|| WebPushBuilder::new(endpoint, key, auth.into()).with_valid_duration(LIFETIME))
}

/// Subscribing again renews the keys and the language.
pub async fn subscribe(hub: &Hub, caller: &Caller, subscription: Subscription, language: Language) -> Result<()> {
    let Subscription { endpoint, keys } = subscription;
    let row = Model {
        endpoint,
        browser: caller.browser().map(String::from),
        public_key: keys.p256dh,
        auth: keys.auth,
        language,
    };
    builder(&row).ok_or(Error::BadSubscription)?;
    if Entity::find().filter(Column::Endpoint.ne(&row.endpoint)).count(&hub.db).await? >= MAX_SUBSCRIPTIONS {
        return Err(Error::TooManySubscriptions { limit: MAX_SUBSCRIPTIONS });
    }
    let renewed = [Column::Browser, Column::PublicKey, Column::Auth, Column::Language];
    let renewal = OnConflict::column(Column::Endpoint).update_columns(renewed).to_owned();
    Entity::insert(row.into_active_model()).on_conflict(renewal).exec_without_returning(&hub.db).await?;
    Ok(())
}

pub async fn unsubscribe(hub: &Hub, endpoint: &str) -> Result<u64> {
    Ok(Entity::delete_by_id(endpoint).exec(&hub.db).await?.rows_affected)
}

/// Sends side by side, so that a slow service holds no other back. Nothing is retried, since that could notify twice.
pub(super) async fn to_all(hub: &Hub, notification: impl Fn(Language) -> Value) -> Result<()> {
    let subscriptions = Entity::find().all(&hub.db).await?;
    if subscriptions.is_empty() {
        return Ok(());
    }
    let key = signing_key(hub).await?;
    let requests = subscriptions.iter().map(|to| request(to, &key, &notification(to.language)));
    let sent = futures::future::join_all(requests.map(|request| blocking(|| post(request?)))).await;
    for (to, status) in subscriptions.iter().zip(sent) {
        match status? {
            Ok(200..300) => {}
            Ok(404 | 410) => _ = unsubscribe(hub, &to.endpoint).await?,
            Ok(status) => tracing::warn!("a push service answered {status}"),
            Err(error) => tracing::warn!("a push service wasn't reached: {error}"),
        }
    }
    Ok(())
}

fn request(to: &Model, key: &SigningKey, notification: &Value) -> Result<Request<Vec<u8>>> {
    let builder = builder(to).ok_or(Error::BadSubscription)?;
    let mut request = builder.build(notification.to_string()).map_err(Error::internal)?;
    let origin = to.endpoint.splitn(4, '/').take(3).collect::<Vec<_>>().join("/");
    let claims = json!({"aud": origin, "exp": Time::now().0 / 1000 + LIFETIME.as_secs() as i64, "sub": CONTACT});
    let signed = [json!({"typ": "JWT", "alg": "ES256"}), claims].map(|part| BASE64.encode(part.to_string())).join(".");
    let signature: Signature = key.sign(signed.as_bytes());
    let vapid = format!("vapid t={signed}.{}, k={}", BASE64.encode(signature.to_bytes()), public_half(key));
    request.headers_mut().insert("authorization", vapid.parse().map_err(Error::internal)?);
    request.headers_mut().insert("urgency", HeaderValue::from_static("high"));
    Ok(request)
}

#[expect(deprecated, reason = "the other provider takes minutes to build, and the payload is encrypted already")]
fn post(request: Request<Vec<u8>>) -> Result<u16> {
    let tls =
        TlsConfig::builder().unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder().tls_config(tls.build()).timeout_global(Some(PATIENCE));
    let agent = config.max_redirects(0).http_status_as_error(false).build().new_agent();
    Ok(agent.run(request).map_err(Error::internal)?.status().as_u16())
}
