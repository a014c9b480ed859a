//! Who gets in. The token is in the path and in no cookie, which every port of the host would get.

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn check(State(token): State<String>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&token, &request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None if request.uri().path().ends_with(&token) => {
            Redirect::temporary(&format!("/{token}/")).into_response()
        }
        None => next.run(request).await,
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

fn refusal(token: &str, request: &Request) -> Option<&'static str> {
    let host =
        request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("");
    // Any port will do, as an SSH tunnel may have its own.
    let is_local = host
        .parse::<Authority>()
        .is_ok_and(|host| matches!(host.host(), "127.0.0.1" | "localhost"));
    if !is_local {
        return Some("This page is served only to 127.0.0.1 and localhost.");
    }
    if request
        .headers()
        .get(header::ORIGIN)
        .is_some_and(|origin| *origin != format!("http://{host}"))
    {
        return Some("This page answers no other site.");
    }
    let given = request.uri().path().split('/').nth(1).unwrap_or("");
    // Every byte is compared, so that the time says nothing of how many were right.
    let difference = given.bytes().zip(token.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
    (given.len() != token.len() || difference != 0)
        .then_some("Open the address that treelink printed; it changes with each start.")
}
