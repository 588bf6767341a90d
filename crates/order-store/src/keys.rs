//! Idempotency keys, stored in the transaction of their effect so that both exist or neither does.

use std::collections::HashMap;
use std::time::Duration;

use order_types::{IdempotencyKey, Keyed, MemberId};

use crate::{Conn, Error, Result, Row, SqlBuilder, Statement, Tx, Value, insert_rows, query, repeat_in_steps};

/// A day longer than the seven that are promised.
pub const KEPT: Duration = Duration::from_secs(8 * 24 * 3600);

#[derive(sqlx::FromRow)]
struct KeyRow {
    caller: MemberId,
    idempotency_key: IdempotencyKey,
    fingerprint: Vec<u8>,
    resource: String,
}

/// The keys of a batch: those that are stored, and those that the batch has used so far.
pub struct Keys {
    known: HashMap<(MemberId, IdempotencyKey), KeyRow>,
    new_rows: Vec<Row>,
}

impl Keys {
    pub async fn load(conn: &mut Conn, keys: &[&Keyed]) -> Result<Self> {
        let scopes = keys.iter().map(|keyed| [Value::of(&keyed.caller), Value::of(&keyed.key)]);
        let select = "SELECT * FROM idempotency_keys FORCE INDEX (PRIMARY) WHERE (caller, idempotency_key) IN ";
        let rows: Vec<KeyRow> = SqlBuilder::new(select).tuples(scopes).all(conn).await?;
        let known = rows.into_iter().map(|row| ((row.caller.clone(), row.idempotency_key.clone()), row));
        Ok(Self { known: known.collect(), new_rows: Vec::new() })
    }

    /// What an earlier request with this key made. It is a refusal if that request was a different one.
    pub fn earlier_resource(&self, keyed: &Keyed) -> Result<Option<&str>> {
        let Some(row) = self.known.get(&keyed.scope()) else { return Ok(None) };
        keyed.must_match(&row.fingerprint)?;
        Ok(Some(&row.resource))
    }

    pub fn add(&mut self, keyed: &Keyed, resource: &str) {
        self.new_rows.push(key_row(keyed, resource));
        let Keyed { caller, key, fingerprint } = keyed.clone();
        self.known
            .insert(keyed.scope(), KeyRow { caller, idempotency_key: key, fingerprint, resource: resource.into() });
    }

    /// If a twin has stored one of the keys meanwhile, this fails and the transaction starts again.
    pub async fn save(self, tx: &mut Tx) -> Result<()> {
        insert(tx, self.new_rows).await
    }
}

fn key_row(keyed: &Keyed, resource: &str) -> Row {
    Row::new()
        .set("caller", &keyed.caller)
        .set("idempotency_key", &keyed.key)
        .set("fingerprint", &keyed.fingerprint)
        .set("resource", resource)
}

async fn insert(tx: &mut Tx, rows: Vec<Row>) -> Result<()> {
    let rows = rows.into_iter().map(|row| row.set("created_at", tx.now())).collect();
    insert_rows(tx, "INSERT INTO idempotency_keys", rows).await
}

/// Takes one key for `resource`. If an earlier request has it, returns that one's resource instead.
/// A concurrent twin waits here until the first commits or rolls back.
pub async fn take(tx: &mut Tx, keyed: &Keyed, resource: &str) -> Result<Option<String>> {
    match insert(tx, vec![key_row(keyed, resource)]).await {
        Ok(()) => Ok(None),
        Err(Error::Duplicate) => {
            let keys = Keys::load(tx, &[keyed]).await?;
            let earlier = keys.earlier_resource(keyed)?.ok_or(Error::Duplicate)?;
            Ok(Some(earlier.to_owned()))
        }
        Err(error) => Err(error),
    }
}

/// Frees a key whose request turned out to be refused.
pub async fn forget(tx: &mut Tx, keyed: &Keyed) -> Result<()> {
    let delete = query("DELETE FROM idempotency_keys WHERE caller = ? AND idempotency_key = ?");
    delete.bind(&keyed.caller).bind(&keyed.key).run(tx).await?;
    Ok(())
}

pub async fn prune(conn: &mut Conn) -> Result<()> {
    let old = "DELETE FROM idempotency_keys WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL ? SECOND LIMIT 1000";
    repeat_in_steps(conn, || query(old).bind(KEPT.as_secs())).await
}
