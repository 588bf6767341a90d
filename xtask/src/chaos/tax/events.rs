//! After the faults: each invoice and credit note was announced, and nothing else was.

use orderly_api::invoices::InvoiceView;
use serde_json::Value;

use crate::chaos::Run;
use crate::chaos::feed::FeedReader;
use crate::chaos::subscriber::Subscriber;

fn describes(data: &Value, document: &InvoiceView) -> bool {
    data["number"] == document.number.as_str()
        && data["order_sn"] == document.order_sn.as_str()
        && data["currency"] == document.currency.as_str()
        && data["total"] == document.total.minor_units()
        && data["tax"] == document.tax.minor_units()
}

pub fn check_subscriber(run: &Run, subscriber: &Subscriber, documents: &[InvoiceView]) {
    let mut heard = subscriber.heard();
    let mut matched = 0;
    let mut excused = 0;
    for document in documents {
        let announced = heard.documents.remove(document.id.as_str());
        match announced {
            Some(data) if describes(&data, document) => matched += 1,
            None if heard.gaps.iter().any(|gap| gap.contains(&document.issued_at.utc())) => excused += 1,
            other => run.check(false, || format!("the subscriber heard {other:?} of {document:?}")),
        }
    }
    for data in heard.documents.values() {
        run.check(false, || format!("the subscriber heard of a document that never committed: {data}"));
    }
    println!("Events of documents: {matched} heard, {excused} lost with a wiped broker");
}

pub fn check_feed(run: &Run, feed: &mut FeedReader, documents: &[InvoiceView]) {
    println!("Feed: {} documents seen", feed.documents.len());
    for document in documents {
        let seen = feed.documents.remove(document.id.as_str()).unwrap_or_default();
        let is_right = seen.len() == 1 && describes(&seen[0], document);
        run.check(is_right, || format!("the feed showed {seen:?} for {document:?}"));
    }
    for seen in feed.documents.values() {
        run.check(false, || format!("the feed showed a document that never committed: {seen:?}"));
    }
}
