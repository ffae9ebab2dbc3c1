//! The embedded web app. Each file's name holds a hash of its content, so browsers may keep it for good.

use agenthub_app::model::Error;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::http::header::{ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, VARY};
use axum::response::{AppendHeaders, IntoResponse};

use super::extract::header;
use super::failure::Failure;

pub const ROUTE: &str = "/assets/{name}";

pub struct Asset {
    pub url: &'static str,
    content_type: &'static str,
    plain: &'static [u8],
    brotli: &'static [u8],
    gzip: &'static [u8],
}

// Written by `frontend/bundle.js`: a static for each file, such as `MAIN_JS`, and `ALL`.
include!(concat!(env!("OUT_DIR"), "/assets.rs"));

pub async fn serve(Path(name): Path<String>, headers: HeaderMap) -> Result<impl IntoResponse, Failure> {
    let asset = ALL.iter().find(|asset| asset.url.strip_prefix("/assets/") == Some(&name)).ok_or(Error::NoSuchRoute)?;
    let accepted = header(&headers, ACCEPT_ENCODING).unwrap_or_default();
    let mut encoded = [("br", asset.brotli), ("gzip", asset.gzip)].into_iter();
    let (encoding, body) = encoded.find(|(name, _)| accepts(accepted, name)).unzip();
    Ok((
        [
            (CONTENT_TYPE, asset.content_type),
            (CACHE_CONTROL, "public, max-age=31536000, immutable"),
            (VARY, "accept-encoding"),
        ],
        AppendHeaders(encoding.map(|encoding| (CONTENT_ENCODING, encoding))),
        AppendHeaders((asset.url == SERVICE_WORKER_JS.url).then_some(("service-worker-allowed", "/"))),
        body.unwrap_or(asset.plain),
    ))
}

/// A weight of zero refuses an encoding. Other weights are not ranked: the smallest file is best for everyone.
fn accepts(header: &str, encoding: &str) -> bool {
    header.split(',').any(|offer| {
        let (name, weight) = offer.split_once(';').unwrap_or((offer, ""));
        name.trim().eq_ignore_ascii_case(encoding) && weight.trim().trim_start_matches("q=").parse() != Ok(0.0_f32)
    })
}
