//! What a new webhook is given.

use order_domain::events::EventType;
use order_types::Refusal;

/// Turns names, and patterns like `order.*`, into event types. None means all.
pub fn expand(patterns: Option<&[String]>) -> Result<Vec<EventType>, Refusal> {
    let public = EventType::ALL.iter().copied().filter(|event| event.is_public());
    let matches = |pattern: &String, event: EventType| match pattern.strip_suffix('*') {
        Some(start) => event.name().starts_with(start),
        None => event.name() == pattern,
    };
    let Some(patterns) = patterns else { return Ok(public.collect()) };
    if patterns.is_empty() || patterns.iter().any(|pattern| !public.clone().any(|event| matches(pattern, event))) {
        let names: Vec<_> = public.map(EventType::name).collect();
        return Err(Refusal::invalid(format!("events: list patterns like order.*, or some of {}", names.join(", "))));
    }
    Ok(public.filter(|&event| patterns.iter().any(|pattern| matches(pattern, event))).collect())
}

pub fn new_secret() -> String {
    format!("whsec_{}", data_encoding::BASE64.encode(&rand::random::<[u8; 32]>()))
}
