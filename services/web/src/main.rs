//! The storefront and the operator console. It keeps no data, and knows only what the REST gateway tells it.

mod answers;
mod app;
mod assets;
mod console;
mod cookies;
mod failure;
mod fields;
mod gateway;
mod guard;
mod locale;
mod routes;
mod session;
mod store;
mod ui;
mod visit;

/// What nearly every page needs.
mod prelude {
    pub use axum::extract::Path;
    pub use maud::{Markup, html};
    pub use order_fsm::Status;
    pub use order_types::{Code, Money, Refusal, Timestamp};
    pub use serde::Deserialize;
    pub use serde_json::json;

    pub use crate::answers::*;
    pub use crate::failure::{Page, Result};
    pub use crate::locale::money;
    pub use crate::ui::parts::*;
    pub use crate::ui::words::Named;
    pub use crate::visit::Visit;
}

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use clap::Parser;
use orderly_runtime::Runtime;
use orderly_runtime::telemetry::Telemetry;

use crate::app::{App, Settings};

/// Orderly's storefront and operator console
#[derive(Parser)]
#[command(version, flatten_help = true, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    telemetry: Telemetry,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run the service
    Serve(Settings),
}

fn main() -> ExitCode {
    let Cli { command: Command::Serve(settings), telemetry } = Cli::parse();
    orderly_runtime::main("orderly-web", &telemetry, |runtime| serve(runtime, settings))
}

async fn serve(runtime: Runtime, settings: Settings) -> anyhow::Result<()> {
    let listen = settings.listen;
    runtime.serve_ops(settings.ops_listen).await?;
    let app = Arc::new(App::new(runtime.clone(), settings)?);
    let listener = tokio::net::TcpListener::bind(listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {listen} (ORDERLY_LISTEN)"))?;
    runtime.set_ready(listener.local_addr()?);
    Ok(axum::serve(listener, routes::all(app).into_make_service()).with_graceful_shutdown(runtime.stopping()).await?)
}
