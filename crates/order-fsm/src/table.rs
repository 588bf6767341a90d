//! Evaluation, shared by every table.

use std::fmt::{Debug, Write};
use std::hash::Hash;

/// One row of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge<S: Status> {
    pub event: S::Event,
    pub from: S,
    pub to: S,
}

/// A legal answer to an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition<S: Status> {
    pub event: S::Event,
    pub from: S,
    pub to: S,
    /// False when the subject was already in the event's target status: nothing is to be written.
    pub changed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot {event}: the {subject} is {status}")]
pub struct IllegalTransition {
    pub subject: &'static str,
    pub status: &'static str,
    pub event: &'static str,
}

impl IllegalTransition {
    /// For something that is no event of the table, and cannot be done in this status.
    pub fn of<S: Status>(status: S, action: &'static str) -> Self {
        Self { subject: S::SUBJECT, status: status.name(), event: action }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {subject} status `{found}`")]
pub struct UnknownStatus {
    pub subject: &'static str,
    pub found: String,
}

pub trait Event: Copy + Debug + Eq + Hash + Send + Sync + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;
}

/// The statuses of one subject, and the table between them.
pub trait Status: Copy + Debug + Eq + Hash + Send + Sync + 'static {
    type Event: Event;

    const SUBJECT: &'static str;
    /// Every status, the initial one first.
    const ALL: &'static [Self];
    const EDGES: &'static [Edge<Self>];

    /// The number that stands for this status in storage.
    fn code(self) -> u8;

    fn name(self) -> &'static str;

    fn on(self, event: Self::Event) -> Result<Transition<Self>, IllegalTransition> {
        Self::EDGES
            .iter()
            .find(|edge| edge.event == event && (edge.from == self || edge.to == self))
            .map(|edge| Transition { event, from: self, to: edge.to, changed: edge.to != self })
            .ok_or(IllegalTransition { subject: Self::SUBJECT, status: self.name(), event: event.name() })
    }

    /// The events that lead out of this status.
    fn allowed_events(self) -> impl Iterator<Item = Self::Event> {
        Self::EDGES.iter().filter(move |edge| edge.from == self).map(|edge| edge.event)
    }

    fn from_code(code: i64) -> Result<Self, UnknownStatus> {
        let found = Self::ALL.iter().copied().find(|status| i64::from(status.code()) == code);
        found.ok_or_else(|| UnknownStatus { subject: Self::SUBJECT, found: code.to_string() })
    }

    fn from_name(name: &str) -> Result<Self, UnknownStatus> {
        let found = Self::ALL.iter().copied().find(|status| status.name() == name);
        found.ok_or_else(|| UnknownStatus { subject: Self::SUBJECT, found: name.to_owned() })
    }

    /// The table as a Mermaid state diagram.
    fn diagram() -> String {
        let mut text = format!("stateDiagram-v2\n    [*] --> {}\n", Self::ALL[0].name());
        for Edge { event, from, to } in Self::EDGES {
            let _ = writeln!(text, "    {} --> {}: {}", from.name(), to.name(), event.name());
        }
        text
    }
}
