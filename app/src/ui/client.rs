//! Calling a server function from the browser. Leptos's own client would put a copy of itself in the WASM for each one.

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::BoxFuture;
use leptos::prelude::location;
use leptos::server_fn::ServerFn;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::bridge;
use super::calls::Answer;
use crate::model::{Error, MAX_BODY_BYTES};

pub fn call<C: ServerFn + Serialize, T: DeserializeOwned>(call: &C) -> impl Future<Output = Answer<T>> + use<C, T> {
    exchange(C::PATH, serde_json::to_string(call).unwrap_or_default()).map(read)
}

fn read<T: DeserializeOwned>(body: Answer<String>) -> Answer<T> {
    serde_json::from_str(&body?).map_err(Error::internal)?
}

/// Words the guard's refusals.
fn exchange(path: &'static str, body: String) -> BoxFuture<'static, Answer<String>> {
    let exchanging = async move {
        let (sender, reply) = oneshot::channel();
        bridge::post(
            path,
            &body,
            wasm_bindgen::closure::Closure::once_into_js(|status: u16, text: String| drop(sender.send((status, text)))),
        );
        match reply.await.unwrap_or_default() {
            (200, body) => Ok(body),
            (401, _) => Err(Error::Unauthorized.into()),
            (403, _) => Err(Error::BadOrigin { origin: location().origin().unwrap_or_default() }.into()),
            (413, _) => Err(Error::BodyTooLarge { limit: MAX_BODY_BYTES }.into()),
            (0 | 502..=504, _) => Err(Error::Unreachable.into()),
            (_, detail) => Err(Error::Internal { detail }.into()),
        }
    };
    exchanging.boxed()
}
