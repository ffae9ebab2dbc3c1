//! Who may make a request. Everything is refused unless a rule here admits it.

use agenthub_app::hub::access::{self, Caller};
use agenthub_app::model::Error;
use axum::extract::{MatchedPath, Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, SEC_WEBSOCKET_PROTOCOL, UPGRADE};
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;

use super::extract::{cookie, header};
use super::failure::Failure;
use super::{Server, assets, sign_in};

const KEY_HEADER: &str = "x-agenthub-key";
/// A browser can't set headers on a WebSocket, so there the key is offered as a subprotocol.
const KEY_PROTOCOL: &str = "key.";

pub async fn admit(State(server): State<Server>, mut request: Request, next: Next) -> Result<Response, Failure> {
    let (headers, path) = (request.headers(), request.uri().path());
    let host = header(headers, HOST).unwrap_or_default();
    if !server.site.answers_to(host) {
        return Err(Error::BadHost { host: host.into() }.into());
    }
    let acts = !request.method().is_safe() || headers.contains_key(UPGRADE);
    if !acts && is_public(&request) {
        return Ok(next.run(request).await);
    }
    let origin = headers.get(ORIGIN).map(|origin| String::from_utf8_lossy(origin.as_bytes()));
    if let Some(origin) = origin.filter(|origin| !server.site.is_own_origin(origin, host)) {
        return Err(Error::BadOrigin { origin: origin.into() }.into());
    }

    let caller = identify(&server, headers).await?.ok_or(Error::Unauthorized)?;
    match &caller {
        // Cookies ignore ports, so a dev server on this host may have been sent this one.
        Caller::Browser { has_key: false, .. } if acts => return Err(Error::Unauthorized.into()),
        Caller::Agent(lane) if request.method() != Method::POST || path != format!("/api/lanes/{lane}/stage") => {
            return Err(Error::OutOfScope.into());
        }
        _ => {}
    }
    request.extensions_mut().insert(caller);
    Ok(next.run(request).await)
}

/// By the route that matched, not by how the path is spelled: anything else under `/assets/` would reach the pages.
fn is_public(request: &Request) -> bool {
    let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
    matches!(route, Some("/api/health" | sign_in::PATH | assets::ROUTE))
}

pub async fn identify(server: &Server, headers: &HeaderMap) -> Result<Option<Caller>, Error> {
    // A proxy in front may add credentials of its own, in another scheme.
    let authorization = header(headers, AUTHORIZATION).and_then(|value| value.split_once(' '));
    if let Some((_, secret)) = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        return access::bearer(&server.hub, secret.trim()).await;
    }
    let Some(id) = cookie(headers, &sign_in::cookie_name(headers)) else { return Ok(None) };
    let mut protocols = header(headers, SEC_WEBSOCKET_PROTOCOL).unwrap_or_default().split(',');
    let key =
        header(headers, KEY_HEADER).or_else(|| protocols.find_map(|offer| offer.trim().strip_prefix(KEY_PROTOCOL)));
    access::browser(&server.hub, &id, key).await
}
