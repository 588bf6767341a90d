//! The OpenAPI document is the snapshot that `cargo xtask openapi` has validated.

use order_domain::events::EventType;

use crate::support::*;

#[tokio::test]
async fn the_document_is_its_snapshot_and_describes_every_response_and_event() {
    let document = shop().await.anyone.get("/openapi.json").await.is(200);
    for (path, methods) in document["paths"].as_object().unwrap() {
        for operation in methods.as_object().unwrap().values() {
            let mut responses = operation["responses"].as_object().unwrap().values();
            assert!(responses.all(|response| response["description"].is_string()), "{path}");
        }
    }
    let schemas = document["components"]["schemas"].to_string();
    for event in EventType::ALL {
        assert!(schemas.contains(event.name()), "{}", event.name());
    }
    let snapshot = std::fs::read_to_string(orderly_stack::root().join("docs/openapi.json")).unwrap();
    let is_same = document == serde_json::from_str::<Value>(&snapshot).unwrap();
    assert!(is_same, "the API has changed: run `cargo xtask openapi`, and review the change to docs/openapi.json");
}
