//! The compare-and-swap: one conditional `UPDATE` says who gets to make a change.
//!
//! Side effects ask for a [`Won`], which only a successful write makes. The winner can publish an event:
//!
//! ```
//! # use order_store::{Result, Tx, cas::{Change, Outcome, Snapshot}};
//! # use order_fsm::order::{OrderEvent, OrderStatus};
//! async fn cancel(tx: &mut Tx, order: Snapshot<OrderStatus>, event: String) -> Result<()> {
//!     if let Outcome::Won(won) = Change::event(order, OrderEvent::Cancel)?.apply(tx).await? {
//!         tx.append_event(&won, event);
//!     }
//!     Ok(())
//! }
//! ```
//!
//! A loser has only the snapshot, and that does not compile:
//!
//! ```compile_fail,E0308
//! # use order_store::{Result, Tx, cas::{Change, Outcome, Snapshot}};
//! # use order_fsm::order::{OrderEvent, OrderStatus};
//! async fn cancel(tx: &mut Tx, order: Snapshot<OrderStatus>, event: String) -> Result<()> {
//!     if let Outcome::Conflict = Change::event(order.clone(), OrderEvent::Cancel)?.apply(tx).await? {
//!         tx.append_event(&order, event);
//!     }
//!     Ok(())
//! }
//! ```
//!
//! Nor can it forge a win:
//!
//! ```compile_fail,E0451
//! fn forge(id: String) -> order_store::cas::Won {
//!     order_store::cas::Won { id }
//! }
//! ```

use order_fsm::{Event, IllegalTransition, Status};
use order_types::MemberId;

use crate::sql::{ROWS_MAX, push_assignments};
use crate::{Error, Result, Row, SqlBuilder, Statement, Table, Tx, Value, insert_rows};

/// What was read of a row. Its table has the columns `member_id`, `status` and `version`.
#[derive(Clone)]
pub struct Snapshot<S> {
    pub table: Table,
    pub id: String,
    pub member_id: MemberId,
    pub status: S,
    pub version: i64,
}

/// Proof that this transaction wrote a row's newest version.
#[derive(Debug)]
pub struct Won {
    id: String,
}

#[derive(Debug)]
#[must_use]
pub enum Outcome {
    Won(Won),
    /// The row is in the event's target status, by someone else's doing. A success, but not a win.
    AlreadyThere,
    /// The row is gone, in another status or of a newer version.
    Conflict,
}

/// A write that is legal for a snapshot, and has yet to win.
#[must_use]
pub struct Change<S> {
    snapshot: Snapshot<S>,
    to: S,
    name: &'static str,
    is_edit: bool,
    columns: Row,
}

impl Won {
    pub fn id(&self) -> &str {
        &self.id
    }
}

impl<S: Status> Change<S> {
    pub fn event(snapshot: Snapshot<S>, event: S::Event) -> Result<Self, IllegalTransition> {
        let to = snapshot.status.on(event)?.to;
        Ok(Self { snapshot, to, name: event.name(), is_edit: false, columns: Row::new() })
    }

    /// A new version in the same status. It has no idempotent branch: it wins or conflicts.
    pub fn edit(snapshot: Snapshot<S>, name: &'static str) -> Self {
        Self { to: snapshot.status, snapshot, name, is_edit: true, columns: Row::new() }
    }

    /// The event that leads to a status, or an edit if the row is there already.
    pub fn towards(snapshot: Snapshot<S>, to: S) -> Result<Self, IllegalTransition> {
        let from = snapshot.status;
        if from == to {
            return Ok(Self::edit(snapshot, "edit"));
        }
        match S::EDGES.iter().find(|edge| edge.from == from && edge.to == to) {
            Some(edge) => Self::event(snapshot, edge.event),
            None => Err(IllegalTransition::of(from, to.name())),
        }
    }

    /// The other columns that it writes.
    pub fn with(self, columns: Row) -> Self {
        Self { columns, ..self }
    }

    fn writes(&self) -> bool {
        self.is_edit || self.to != self.snapshot.status
    }

    pub async fn apply(self, tx: &mut Tx) -> Result<Outcome> {
        if self.writes() {
            if statement(std::slice::from_ref(&self)).run(tx).await? == 1 {
                return Ok(Outcome::Won(self.win(tx)));
            }
            if self.is_edit || self.latest_status(tx).await? != Some(self.to) {
                transitions::<S>(self.name, "conflict").increment(1);
                return Ok(Outcome::Conflict);
            }
        }
        transitions::<S>(self.name, "idempotent").increment(1);
        Ok(Outcome::AlreadyThere)
    }

    /// As [`apply`](Self::apply), but a conflict is the error that makes the transaction reload and try again.
    pub async fn apply_or_retry(self, tx: &mut Tx) -> Result<Option<Won>> {
        match self.apply(tx).await? {
            Outcome::Won(won) => Ok(Some(won)),
            Outcome::AlreadyThere => Ok(None),
            Outcome::Conflict => Err(Error::Conflict(S::SUBJECT)),
        }
    }

    async fn latest_status(&self, tx: &mut Tx) -> Result<Option<S>> {
        let Snapshot { table, id, member_id, .. } = &self.snapshot;
        let query = SqlBuilder::new("SELECT status FROM ").push(table.name).push(" WHERE ").push(table.key);
        let query = query.push(" = ").bind(id).push(" AND member_id = ").bind(member_id);
        let code: Option<i8> = query.scalars(tx).await?.pop();
        Ok(code.map(|code| S::from_code(code.into())).transpose()?)
    }

    fn win(self, tx: &mut Tx) -> Won {
        let wins = transitions::<S>(self.name, "won");
        tx.after_commit(move || wins.increment(1));
        Won { id: self.snapshot.id }
    }
}

/// Applies changes to distinct rows of one table. A count cannot say which rows won, so unless all did this is a
/// conflict and the transaction must start again. Changes that write nothing give no [`Won`].
pub async fn apply_all<S: Status>(tx: &mut Tx, mut changes: Vec<Change<S>>) -> Result<Vec<Won>> {
    for change in changes.extract_if(.., |change| !change.writes()) {
        transitions::<S>(change.name, "idempotent").increment(1);
    }
    for changes in changes.chunks(ROWS_MAX) {
        let lost = changes.len() as u64 - statement(changes).run(tx).await?;
        if lost > 0 {
            transitions::<S>(changes[0].name, "conflict").increment(lost);
            return Err(Error::Conflict(S::SUBJECT));
        }
    }
    Ok(changes.into_iter().map(|change| change.win(tx)).collect())
}

/// Inserts rows, each given with its id. The primary key picks the winner, and a loser's transaction starts again.
pub async fn create_all(tx: &mut Tx, start: &'static str, rows: Vec<(String, Row)>) -> Result<Vec<Won>> {
    let (ids, rows): (Vec<String>, Vec<Row>) = rows.into_iter().unzip();
    insert_rows(tx, start, rows).await?;
    Ok(ids.into_iter().map(|id| Won { id }).collect())
}

fn statement<S: Status>(changes: &[Change<S>]) -> SqlBuilder {
    let table = changes[0].snapshot.table;
    let mut new_values = Vec::new();
    let mut as_read = Vec::new();
    for Change { snapshot, to, columns, .. } in changes {
        let id = Value::of(&snapshot.id);
        new_values.push((id.clone(), columns.clone().set("status", to.code())));
        as_read.push([
            id,
            Value::of(&snapshot.member_id),
            Value::of(snapshot.status.code()),
            Value::of(snapshot.version),
        ]);
    }
    let update = SqlBuilder::new("UPDATE ").push(table.name).push(" FORCE INDEX (PRIMARY) SET version = version + 1, ");
    let update = push_assignments(update, table, &new_values);
    update.push(" WHERE (").push(table.key).push(", member_id, status, version) IN ").tuples(as_read)
}

/// `outcome` is `won`, `idempotent`, `conflict` or `illegal`.
pub fn transitions<S: Status>(event: &'static str, outcome: &'static str) -> metrics::Counter {
    metrics::counter!("orderly_transitions_total", "subject" => S::SUBJECT, "event" => event, "outcome" => outcome)
}
