//! Keeps other web sites away from the workbench, and the workbench away from them.

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub(super) fn around(router: Router, port: u16) -> Router {
    router.layer(middleware::from_fn_with_state(port, check))
}

async fn check(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match is_ours(request.headers(), port) {
        true => next.run(request).await,
        false => (
            StatusCode::FORBIDDEN,
            format!("The workbench answers only its own pages, at http://127.0.0.1:{port}/\n"),
        )
            .into_response(),
    };
    response.headers_mut().extend(HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

/// A site that points its own name at this machine sends that name as the host. One that posts to our address
/// sends its own origin.
fn is_ours(headers: &HeaderMap, port: u16) -> bool {
    let is_own = |authority: &str| {
        let (name, stated) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        stated == port.to_string() && (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
    };
    let all = |name, scheme| {
        let mut values = headers.get_all(name).iter();
        values.all(|value| value.to_str().ok().and_then(|text| text.strip_prefix(scheme)).is_some_and(is_own))
    };
    headers.contains_key(header::HOST) && all(header::HOST, "") && all(header::ORIGIN, "http://")
}
