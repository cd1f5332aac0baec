//! The addresses that the workbench answers.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};

use super::exchange::{Refusal, Reply, Request};
use super::site::{Dispatcher, Site};
use super::table_file::{UPLOAD_BYTES, too_large};
use crate::report::STYLE;

/// Room for a form's fields, besides its file.
const FIELD_BYTES: usize = 2 << 20;
const BINARY: &str = "application/octet-stream";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const ASSETS: [(&str, &str, &str); 6] = [
    ("/report.css", CSS, STYLE),
    ("/workbench.css", CSS, include_str!("../../assets/workbench.css")),
    ("/workbench.js", SCRIPT, include_str!("../../assets/workbench.js")),
    ("/exchange.js", SCRIPT, include_str!("../../assets/exchange.js")),
    ("/case.js", SCRIPT, include_str!("../../assets/case.js")),
    ("/curves.js", SCRIPT, include_str!("../../assets/curves.js")),
];

type Shared = Arc<Mutex<Dispatcher>>;

pub(super) fn router(site: impl Site + 'static) -> Router {
    let serve = |router: Router<Shared>, (path, kind, text): (&str, &'static str, &'static str)| {
        router.route(path, get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }))
    };
    (ASSETS.into_iter().fold(Router::new(), serve))
        .route("/download/{file}", get(download))
        .route("/actions/{action}", post(act))
        .route("/uploads/{action}", post(upload).layer(DefaultBodyLimit::max(UPLOAD_BYTES + FIELD_BYTES)))
        .fallback(get(page))
        .with_state(Arc::new(Mutex::new(Dispatcher::new(Box::new(site)))))
}

/// A version enters the history only when it is whole, so a panic cannot have left half of one.
fn lock(shared: &Shared) -> MutexGuard<'_, Dispatcher> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn page(State(shared): State<Shared>, address: Uri) -> Response {
    match lock(&shared).page(address.path()) {
        Some(page) => Html(page).into_response(),
        None => (StatusCode::NOT_FOUND, "The workbench has no such page.\n").into_response(),
    }
}

/// A refusal is an ordinary reply: half-typed input is no failure, and a browser would log it as one.
async fn act(
    State(shared): State<Shared>,
    Path(action): Path<String>,
    Json(request): Json<Request>,
) -> Json<Reply> {
    Json(lock(&shared).act(&action, &request))
}

/// The body is a request as one line of JSON, and then the file. No form of another site can send its type.
async fn upload(
    State(shared): State<Shared>,
    Path(action): Path<String>,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    if headers.get(header::CONTENT_TYPE).is_none_or(|kind| kind != BINARY) {
        return StatusCode::UNSUPPORTED_MEDIA_TYPE.into_response();
    }
    let body = match body {
        Ok(body) => body,
        Err(error) if error.status() != StatusCode::PAYLOAD_TOO_LARGE => return error.into_response(),
        Err(_) => return Json(Reply::from(Refusal::new(too_large()))).into_response(),
    };
    let mut parts = body.splitn(2, |&byte| byte == b'\n');
    let (Some(Ok(mut request)), Some(file)) =
        (parts.next().map(serde_json::from_slice::<Request>), parts.next())
    else {
        return StatusCode::BAD_REQUEST.into_response();
    };
    if file.len() > UPLOAD_BYTES {
        return Json(Reply::from(Refusal::new(too_large()))).into_response();
    }
    request.upload = Some(file.into());
    Json(lock(&shared).act(&action, &request)).into_response()
}

async fn download(State(shared): State<Shared>, Path(file): Path<String>) -> Response {
    let headers = [(header::CONTENT_TYPE, BINARY), (header::CONTENT_DISPOSITION, "attachment")];
    match lock(&shared).file(&file) {
        Some(bytes) => (headers, bytes).into_response(),
        None => (StatusCode::NOT_FOUND, "Ask for this file again from the workbench.\n").into_response(),
    }
}
