//! Reading requests. Whatever is wrong with one comes back in the contract's error shape.

use agenthub_app::model::{Error, LANGUAGE_COOKIE, Language, MAX_BODY_BYTES};
use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::header::{ACCEPT_LANGUAGE, AsHeaderName, CONTENT_LENGTH, COOKIE, EXPECT};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri};
use axum::middleware::Next;
use axum::response::Response;
use cookie::Cookie;
use futures::StreamExt;
use serde::de::DeserializeOwned;

use super::failure::Failure;

/// Past the limit, this much is still read and dropped: a client that is cut off while sending never sees the reply.
const MAX_DRAINED_BYTES: usize = 64_000_000;

pub fn header(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

pub fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    // Other apps on this host share the header, and their cookies needn't be ASCII.
    let lines = headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines
        .flat_map(Cookie::split_parse)
        .flatten()
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().into())
}

pub fn language(headers: &HeaderMap) -> Language {
    let chosen = cookie(headers, LANGUAGE_COOKIE).and_then(|tag| Language::from_tag(&tag));
    chosen.or_else(|| Language::from_accept_header(header(headers, ACCEPT_LANGUAGE)?)).unwrap_or_default()
}

pub async fn limit_body(request: Request, next: Next) -> Result<Response, Failure> {
    let (parts, body) = request.into_parts();
    let announced = header(&parts.headers, CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok());
    // A client that asks first hasn't begun to send.
    if announced > Some(if parts.headers.contains_key(EXPECT) { MAX_BODY_BYTES } else { MAX_DRAINED_BYTES }) {
        return Err(Error::BodyTooLarge { limit: MAX_BODY_BYTES }.into());
    }
    let (mut chunks, mut kept, mut length) = (body.into_data_stream(), Vec::new(), 0);
    while let Some(chunk) = chunks.next().await.filter(|_| length <= MAX_DRAINED_BYTES) {
        let chunk = chunk.map_err(malformed)?;
        length += chunk.len();
        if length <= MAX_BODY_BYTES {
            kept.extend_from_slice(&chunk);
        }
    }
    if length > MAX_BODY_BYTES {
        return Err(Error::BodyTooLarge { limit: MAX_BODY_BYTES }.into());
    }
    Ok(next.run(Request::from_parts(parts, Body::from(kept))).await)
}

pub fn malformed(cause: impl ToString) -> Failure {
    Failure(Error::BadRequest { detail: cause.to_string() })
}

/// A JSON object, whatever the content type says. No body counts as `{}`.
pub struct Fields<T>(pub T);

impl<S: Sync + Send, T: DeserializeOwned> FromRequest<S> for Fields<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let body = Bytes::from_request(request, state).await.map_err(malformed)?;
        let json = if body.is_empty() { b"{}" } else { &body[..] };
        // Read as a map first, because serde would also fill a struct from an array, by position.
        let object: serde_json::Map<_, _> = serde_json::from_slice(json).map_err(malformed)?;
        serde_path_to_error::deserialize(object).map(Self).map_err(malformed)
    }
}

/// The query string. An empty value means unset.
pub struct Params<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Params<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        let pairs: Vec<_> =
            parts.uri.query().unwrap_or_default().split('&').filter(|pair| !pair.ends_with('=')).collect();
        let uri: Uri = format!("/?{}", pairs.join("&")).parse().map_err(malformed)?;
        Query::try_from_uri(&uri).map(|Query(params)| Self(params)).map_err(malformed)
    }
}

/// The id in the path. Something that isn't one names nothing.
pub struct Id<T>(pub T);

impl<S: Sync + Send, T: DeserializeOwned + Send> FromRequestParts<S> for Id<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Failure> {
        Path::from_request_parts(parts, state).await.map(|Path(id)| Self(id)).map_err(|_| Failure(Error::NoSuchRoute))
    }
}
