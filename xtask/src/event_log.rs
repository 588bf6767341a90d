//! How far the services have read the orders database's event log.

use anyhow::ensure;
use sqlx::MySqlConnection;

/// The readers that every shop has. Each webhook adds one more.
const READERS: [&str; 2] = ["broker", "inventory"];

/// Fails unless every committed event has its position, and has been passed on to RabbitMQ and to inventory.
pub async fn ensure_all_read(mysql: &mut MySqlConnection) -> anyhow::Result<()> {
    let query = "SELECT COUNT(*) FROM event_log WHERE position IS NULL";
    let unnumbered: i64 = sqlx::query_scalar(query).fetch_one(&mut *mysql).await?;
    ensure!(unnumbered == 0, "{unnumbered} rows of the event log have no position");

    for reader in READERS {
        let position = position_of(mysql, reader).await?;
        let query = "SELECT COUNT(*) FROM event_log WHERE position > ?";
        let unread: i64 = sqlx::query_scalar(query).bind(position).fetch_one(&mut *mysql).await?;
        ensure!(unread == 0, "the reader `{reader}` is {unread} rows behind");
    }
    Ok(())
}

/// Fails unless invoicing has read every committed event. A shop with no seller has no such reader, and passes.
pub async fn ensure_all_invoiced(mysql: &mut MySqlConnection) -> anyhow::Result<()> {
    let query = "SELECT COUNT(*) FROM event_log \
                 WHERE position IS NULL OR position > (SELECT position FROM event_readers WHERE name = 'invoices')";
    let unread: i64 = sqlx::query_scalar(query).fetch_one(mysql).await?;
    ensure!(unread == 0, "invoicing is {unread} rows behind");
    Ok(())
}

/// Fails unless the committed rows with ids up to `last_id` have been published to RabbitMQ.
pub async fn ensure_published(mysql: &mut MySqlConnection, last_id: i64) -> anyhow::Result<()> {
    let position = position_of(mysql, "broker").await?;
    let query = "SELECT COUNT(*) FROM event_log WHERE id <= ? AND (position IS NULL OR position > ?)";
    let unpublished: i64 = sqlx::query_scalar(query).bind(last_id).bind(position).fetch_one(mysql).await?;
    ensure!(unpublished == 0, "{unpublished} rows of the event log are not published");
    Ok(())
}

async fn position_of(mysql: &mut MySqlConnection, reader: &str) -> anyhow::Result<i64> {
    let query = sqlx::query_scalar::<_, i64>("SELECT position FROM event_readers WHERE name = ?");
    Ok(query.bind(reader).fetch_optional(mysql).await?.unwrap_or(0))
}
