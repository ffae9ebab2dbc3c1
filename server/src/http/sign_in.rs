//! Signing a browser in by link, and the page that it sees until then.

use agenthub_app::hub::access::{self, Caller};
use agenthub_app::model::Language;
use agenthub_app::ui::{SignIn, SignInState};
use axum::extract::State;
use axum::http::header::{HOST, SET_COOKIE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use leptos::prelude::*;
use serde::Deserialize;

use super::extract::{self, Params, header};
use super::failure::Failure;
use super::{Server, assets, guard, pages};

pub const PATH: &str = access::SIGN_IN_PATH;
/// The longest that browsers keep a cookie.
const COOKIE_LIFETIME: Duration = Duration::days(400);

#[derive(Deserialize)]
pub struct Link {
    code: Option<String>,
}

/// Cookies ignore ports, so the port is in the name: two servers on one host would sign each other out.
pub fn cookie_name(headers: &HeaderMap) -> String {
    let port = header(headers, HOST).and_then(|host| host.parse::<Authority>().ok()?.port_u16());
    format!("agenthub_{}", port.unwrap_or(0))
}

pub async fn page(
    State(server): State<Server>,
    Params(link): Params<Link>,
    method: Method,
    headers: HeaderMap,
) -> Result<Response, Failure> {
    let language = extract::language(&headers);
    // A link checker's HEAD must not spend the code.
    let Some(code) = link.code.filter(|_| method == Method::GET) else {
        return Ok(render(language, SignInState::Needed));
    };
    // The page's own form is given the whole link.
    let code = code.rsplit("code=").next().unwrap_or_default();
    let Some(secrets) = access::sign_in(&server.hub, code.trim()).await? else {
        return Ok(match guard::identify(&server, &headers).await? {
            Some(Caller::Browser { .. }) => Redirect::to("/").into_response(),
            _ => (StatusCode::UNAUTHORIZED, render(language, SignInState::Expired)).into_response(),
        });
    };
    let cookie = Cookie::build((cookie_name(&headers), secrets.id))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(server.site.is_secure(header(&headers, HOST).unwrap_or_default()))
        .max_age(COOKIE_LIFETIME);
    Ok(([(SET_COOKIE, cookie.to_string())], render(language, SignInState::Done { key: secrets.key })).into_response())
}

/// What any page is to a browser that isn't signed in.
pub fn refusal(language: Language) -> Response {
    (StatusCode::UNAUTHORIZED, render(language, SignInState::Needed)).into_response()
}

fn render(language: Language, state: SignInState) -> Response {
    let html = Owner::new().with(|| {
        view! {
            <!DOCTYPE html>
            <html lang=language.as_str()>
                <head>
                    {pages::common_head()}
                    <title>"AgentHub"</title>
                    <script type="module" src=assets::SIGN_IN_JS.url></script>
                </head>
                <body>
                    <SignIn language state />
                </body>
            </html>
        }
        .to_html()
    });
    Html(html).into_response()
}
