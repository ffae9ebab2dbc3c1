//! The images of messages.

use agenthub_app::hub::{Hub, images};
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use crate::http::extract::Id;
use crate::http::failure::{Failure, Reply};

#[derive(Serialize, ToSchema)]
pub struct ImageReply {
    /// For a message's `images`.
    name: String,
}

/// Stores a PNG, JPEG, GIF or WebP image. The body is the file itself.
#[utoipa::path(post, path = "/api/images", request_body(content = [u8], content_type = "application/octet-stream"),
    responses((status = 200, body = ImageReply)))]
pub async fn upload_image(State(hub): State<Hub>, body: Bytes) -> Reply<ImageReply> {
    Ok(Json(ImageReply { name: images::store(&hub, body.into()).await? }))
}

/// A stored image.
#[utoipa::path(get, path = "/api/images/{id}", params(("id" = String, Path)), responses((status = 200, content_type = "image/*")))]
pub async fn show_image(State(hub): State<Hub>, Id(name): Id<String>) -> Result<impl IntoResponse, Failure> {
    let (media_type, bytes) = images::read(&hub, &name).await?;
    Ok(([(CONTENT_TYPE, media_type)], bytes))
}
