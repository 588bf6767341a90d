//! Styles and scripts, held inside the binary.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::LazyLock;

use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

const STYLES: &str = concat!(include_str!("../assets/base.css"), include_str!("../assets/pages.css"));
const FILES: [(&str, &str, &str); 4] = [
    ("site.css", "text/css; charset=utf-8", STYLES),
    ("site.js", "text/javascript; charset=utf-8", include_str!("../assets/site.js")),
    ("stripe.js", "text/javascript; charset=utf-8", include_str!("../assets/stripe.js")),
    ("icon.svg", "image/svg+xml", include_str!("../assets/icon.svg")),
];

/// The address changes with the contents, so browsers may keep a file.
pub fn url(name: &str) -> String {
    static VERSION: LazyLock<u64> = LazyLock::new(|| {
        let mut hasher = DefaultHasher::new();
        FILES.hash(&mut hasher);
        hasher.finish()
    });
    format!("/assets/{name}?v={:x}", *VERSION)
}

pub async fn serve(Path(name): Path<String>) -> Response {
    match FILES.into_iter().find(|file| file.0 == name) {
        Some((_, kind, body)) => {
            ([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "public, max-age=86400")], body).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}
