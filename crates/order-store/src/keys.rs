//! Idempotency keys, stored in the transaction of their effect so that both exist or neither does.

use std::collections::HashMap;
use std::time::Duration;

use aws_lc_rs::digest::{SHA256, digest};
use order_types::{Code, IdempotencyKey, MemberId, Refusal};

use crate::{Conn, Error, Result, Sql, Tx, insert, sql};

/// A day longer than the seven that are promised.
pub const KEPT: Duration = Duration::from_secs(8 * 24 * 3600);

/// A request that may be a repeat.
#[derive(Clone, Debug)]
pub struct Keyed {
    pub caller: MemberId,
    pub key: IdempotencyKey,
    pub fingerprint: Vec<u8>,
}

impl Keyed {
    /// The fingerprint is of the parsed request, so spacing and the order of fields do not matter.
    pub fn new(caller: MemberId, key: IdempotencyKey, request: &impl serde::Serialize) -> Self {
        let request = serde_json::to_vec(request).expect("a request is plain data");
        Self { caller, key, fingerprint: digest(&SHA256, &request).as_ref().to_vec() }
    }

    pub fn scope(&self) -> (MemberId, IdempotencyKey) {
        (self.caller.clone(), self.key.clone())
    }

    pub fn must_match(&self, fingerprint: &[u8]) -> Result<(), Refusal> {
        if self.fingerprint == fingerprint {
            return Ok(());
        }
        Err(reused())
    }
}

pub fn reused() -> Refusal {
    Code::IdempotencyKeyReused.because("this Idempotency-Key was used for a different request")
}

/// What a key was first used for.
#[derive(Clone, sqlx::FromRow)]
pub struct Used {
    pub caller: MemberId,
    pub idempotency_key: IdempotencyKey,
    pub fingerprint: Vec<u8>,
    pub resource: String,
}

/// Takes the key for `resource`. If an earlier request has it, returns that one's resource instead.
/// A concurrent twin waits here until the first commits or rolls back.
pub async fn claim(tx: &mut Tx, keyed: &Keyed, resource: &str) -> Result<Option<String>> {
    match store(tx, &[(keyed, resource)]).await {
        Ok(()) => Ok(None),
        Err(Error::Duplicate) => {
            let used = find(tx, &[keyed]).await?.remove(&keyed.scope()).ok_or(Error::Duplicate)?;
            keyed.must_match(&used.fingerprint)?;
            Ok(Some(used.resource))
        }
        Err(error) => Err(error),
    }
}

pub async fn find(conn: &mut Conn, keys: &[&Keyed]) -> Result<HashMap<(MemberId, IdempotencyKey), Used>> {
    let query = sql("SELECT * FROM idempotency_keys FORCE INDEX (PRIMARY) WHERE (caller, idempotency_key) IN (?)");
    let query = query.tuples("(?,?)", keys, |sql, keyed| sql.bind(&keyed.caller).bind(&keyed.key));
    let found: Vec<Used> = query.all(conn).await?;
    Ok(found.into_iter().map(|used| ((used.caller.clone(), used.idempotency_key.clone()), used)).collect())
}

pub async fn store(tx: &mut Tx, keys: &[(&Keyed, &str)]) -> Result<()> {
    let now = tx.now();
    let statement =
        "INSERT INTO idempotency_keys (caller, idempotency_key, fingerprint, resource, created_at) VALUES ?";
    insert(tx, statement, keys, |row, (keyed, resource)| {
        row.bind(&keyed.caller).bind(&keyed.key).bind(&keyed.fingerprint).bind(*resource).bind(now)
    })
    .await
}

/// Frees a key whose request turned out to be refused.
pub async fn forget(tx: &mut Tx, keyed: &Keyed) -> Result<()> {
    let delete = sql("DELETE FROM idempotency_keys WHERE caller = ? AND idempotency_key = ?");
    delete.bind(&keyed.caller).bind(&keyed.key).run(tx).await.map(drop)
}

pub async fn prune(conn: &mut Conn) -> Result<()> {
    let old = "DELETE FROM idempotency_keys WHERE created_at < UTC_TIMESTAMP(3) - INTERVAL ? SECOND";
    Sql::prune(|| sql(old).bind(KEPT.as_secs()), conn).await
}
