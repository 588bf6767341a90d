//! A client of the event feed, which must see every version of every order, and every invoice, exactly once.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::bail;
use orderly_api::events::EventQuery;
use orderly_stack::api::text;
use orderly_stack::requests::{largest_page, should_repeat};
use serde_json::Value;

use super::Run;

const PAUSE: Duration = Duration::from_millis(100);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);
const CATCH_UP_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct FeedReader {
    cursor: Option<String>,
    /// For each order and version, the status in each event that announced it.
    pub statuses: HashMap<(String, i64), Vec<String>>,
    /// By the id of an invoice or credit note, the data of each event that announced it.
    pub documents: HashMap<String, Vec<Value>>,
}

#[derive(PartialEq)]
enum Progress {
    Advanced,
    CaughtUp,
    /// The shop could not answer, so the same cursor is to be sent again.
    Unavailable,
}

impl FeedReader {
    /// Reads from the start of the feed until the faults are over.
    pub async fn follow(run: &Run) -> anyhow::Result<Self> {
        let mut reader = Self::default();
        while !run.healed.is_cancelled() {
            if reader.read_page(run).await? != Progress::Advanced {
                tokio::time::sleep(PAUSE).await;
            }
        }
        Ok(reader)
    }

    pub async fn catch_up(&mut self, run: &Run) -> anyhow::Result<()> {
        let began = Instant::now();
        while began.elapsed() < CATCH_UP_TIMEOUT {
            match self.read_page(run).await? {
                Progress::Advanced => {}
                Progress::CaughtUp => return Ok(()),
                Progress::Unavailable => tokio::time::sleep(PAUSE).await,
            }
        }
        bail!("the end of the event feed was not reached in {CATCH_UP_TIMEOUT:?}")
    }

    /// Asks any gateway, because a cursor from one must be good at all of them.
    async fn read_page(&mut self, run: &Run) -> anyhow::Result<Progress> {
        let gateway = &run.gateways[rand::random_range(0..run.gateways.len())];
        let admin = gateway.with_token(run.secrets.token("chaos", &["admin"]));
        let query = EventQuery { limit: largest_page().limit, cursor: self.cursor.clone() };
        let page = match admin.list_events(&query).timeout(REQUEST_TIMEOUT).send().await {
            Ok(page) => page,
            Err(error) if should_repeat(&error) => return Ok(Progress::Unavailable),
            Err(error) => bail!("the event feed failed: {error:?}"),
        };
        for event in &page.items {
            self.record(event);
        }
        self.cursor = Some(page.next_cursor);
        Ok(if page.items.is_empty() { Progress::CaughtUp } else { Progress::Advanced })
    }

    fn record(&mut self, event: &Value) {
        let kind = text(event, "type");
        let data = &event["data"];
        if kind == "invoice.issued" {
            self.documents.entry(text(data, "id").to_owned()).or_default().push(data.clone());
        } else if kind.starts_with("order.") {
            let key = (text(data, "order_sn").to_owned(), data["version"].as_i64().unwrap_or(-1));
            self.statuses.entry(key).or_default().push(text(data, "status").to_owned());
        }
    }
}
