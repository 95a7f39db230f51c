//! The routes.

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use chrono::Duration;

use crate::{Subject, Tokens, Uov};

type Shared = State<Arc<Tokens<Uov>>>;

/// `POST /token` with `{"sub": "alice"}` gives a token for 15 minutes, to anyone who asks: a real service
/// would first check who that is. `GET /me` with `Authorization: Bearer` and a token gives its subject.
pub fn routes(tokens: Tokens<Uov>) -> Router {
    let routes = Router::new().route("/token", post(issue)).route("/me", get(check));
    routes.layer(DefaultBodyLimit::max(4096)).with_state(Arc::new(tokens))
}

async fn issue(State(tokens): Shared, Json(subject): Json<Subject>) -> impl IntoResponse {
    tokens.issue(subject, Duration::minutes(15)).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

async fn check(State(tokens): Shared, headers: HeaderMap) -> impl IntoResponse {
    let credentials =
        headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let subject = match credentials {
        Some((kind, token)) if kind.eq_ignore_ascii_case("Bearer") => {
            tokens.check(token.trim()).map_err(|refusal| refusal.to_string())
        }
        _ => Err("there is no bearer token".into()),
    };
    subject
        .map(Json)
        .map_err(|cause| (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], cause))
}
