//! Runs the audit when nobody has for a while, so that its alert means something.

use order_store::Result;
use orderly_api::operations::Violation;
use orderly_runtime::{Pace, Runtime};
use orders_db::audit;

use crate::app::App;

pub async fn run_if_due(app: App, runtime: Runtime) -> Result<Pace> {
    if !audit::take_due_run(&mut app.db.conn().await?, app.rules.audit_seconds.get()).await? {
        return Ok(Pace::Rest);
    }
    let audit = async {
        let _turn = app.audit_turn.lock().await;
        super::run(&app.db, &app.inventory).await
    };
    // It may take longer than a drain is allowed to.
    let report = tokio::select! {
        report = audit => report?,
        () = runtime.stopping() => return Ok(Pace::Rest),
    };
    for Violation { kind, subject, expected, found } in &report.violations {
        tracing::error!(kind, subject, expected, found, "the audit found a violation");
    }
    Ok(Pace::Rest)
}
