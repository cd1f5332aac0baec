//! The addresses that the workbench answers.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{Path, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};

use super::exchange::{Reply, Request};
use super::session::{Bench, Session};
use crate::report::STYLE;

type Shared<B> = Arc<Mutex<Session<B>>>;

pub(super) fn router<B: Bench>(session: Session<B>) -> Router {
    let asset = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    Router::new()
        .route("/report.css", asset("text/css; charset=utf-8", STYLE))
        .route("/workbench.css", asset("text/css; charset=utf-8", include_str!("../../assets/workbench.css")))
        .route(
            "/workbench.js",
            asset("text/javascript; charset=utf-8", include_str!("../../assets/workbench.js")),
        )
        .route("/download", get(download::<B>))
        .route("/actions/{action}", post(act::<B>))
        .fallback(get(page::<B>))
        .with_state(Arc::new(Mutex::new(session)))
}

/// A version enters the history only when it is whole, so a panic cannot have left half of one.
fn lock<B: Bench>(session: &Shared<B>) -> MutexGuard<'_, Session<B>> {
    session.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn page<B: Bench>(State(session): State<Shared<B>>, address: Uri) -> Response {
    match lock(&session).page(address.path()) {
        Some(page) => Html(page).into_response(),
        None => (StatusCode::NOT_FOUND, "The workbench has no such page.\n").into_response(),
    }
}

/// A refusal is an ordinary reply: half-typed input is no failure, and a browser would log it as one.
async fn act<B: Bench>(
    State(session): State<Shared<B>>,
    Path(action): Path<String>,
    Json(request): Json<Request>,
) -> Json<Reply> {
    Json(lock(&session).act(&action, &request).unwrap_or_else(Reply::from))
}

async fn download<B: Bench>(State(session): State<Shared<B>>) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/toml"), (header::CONTENT_DISPOSITION, "attachment")];
    match lock(&session).text() {
        Ok(text) => (headers, text).into_response(),
        Err(refusal) => (StatusCode::INTERNAL_SERVER_ERROR, refusal.problem).into_response(),
    }
}
