//! Calling the running server, on its socket in the data directory.

use std::io::ErrorKind;

use agenthub_app::hub::access::{CREDENTIAL_VARIABLE, LANE_VARIABLE};
use agenthub_app::hub::home::{AtPath, Home};
use agenthub_app::model::Error;
use axum::body::Bytes;
use http_body_util::BodyExt;
use hyper::header::{ACCEPT_LANGUAGE, AUTHORIZATION, HOST};
use hyper::{Method, Request, Response};
use hyper_util::rt::TokioIo;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::net::UnixStream;

use super::output::{self, Failure};
use super::{Outcome, block_on};
use crate::http::api::ErrorReply;

pub fn get<T: DeserializeOwned>(path: &str) -> Outcome<T> {
    call(Method::GET, path, String::new())
}

pub fn delete<T: DeserializeOwned>(path: &str) -> Outcome<T> {
    call(Method::DELETE, path, String::new())
}

pub fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Outcome<T> {
    call(Method::POST, path, serde_json::to_string(body).map_err(Error::internal)?)
}

/// The lane whose agent is running this command, if one is.
pub fn own_lane() -> Option<String> {
    std::env::var(LANE_VARIABLE).ok().filter(|lane| !lane.is_empty())
}

fn call<T: DeserializeOwned>(method: Method, path: &str, body: String) -> Outcome<T> {
    let response = block_on(exchange(method, path, body))??;
    if response.status().is_success() {
        return Ok(serde_json::from_slice(response.body()).map_err(Error::internal)?);
    }
    let ErrorReply { error } = serde_json::from_slice(response.body()).map_err(Error::internal)?;
    Err(Failure { code: error.code, message: error.message })
}

async fn exchange(method: Method, path: &str, body: String) -> Result<Response<Bytes>, Error> {
    let home = Home::from_env()?;
    let stream = match UnixStream::connect(home.server_socket()).await {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused) => {
            return Err(Error::NoServer);
        }
        Err(error) if error.kind() == ErrorKind::PermissionDenied && own_lane().is_some() => {
            return Err(Error::Sandboxed);
        }
        connected => connected.at(home.server_socket())?,
    };
    // An agent gets no more power from this program than its own credential gives it.
    let secret = match own_lane() {
        Some(_) => std::env::var(CREDENTIAL_VARIABLE).unwrap_or_default(),
        None => std::fs::read_to_string(home.token()).at(home.token())?,
    };
    let request = Request::builder()
        .method(method)
        .uri(path)
        .header(HOST, "localhost")
        .header(AUTHORIZATION, format!("Bearer {}", secret.trim()))
        .header(ACCEPT_LANGUAGE, output::language().as_str());
    let request = request.body(body).map_err(Error::internal)?;

    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await.map_err(Error::internal)?;
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request).await.map_err(|_| Error::Unreachable)?.into_parts();
    Ok(Response::from_parts(head, body.collect().await.map_err(|_| Error::Unreachable)?.to_bytes()))
}
