//! The order service: the REST gateway, placement, deadlines, returns and the outbox relay.

mod app;
mod audit;
mod erasure;
mod files;
mod http;
mod jobs;
mod live;
mod notes;
mod pauses;
mod placement;
mod returns;
mod routes;
mod settings;
mod settlement;
mod transitions;
mod views;
mod webhooks;

use std::process::ExitCode;

use anyhow::{Context, ensure};
use axum::serve::ListenerExt;
use clap::Parser;
use orderly_runtime::telemetry::Telemetry;
use orderly_runtime::{OrdersDatabase, Runtime};

use crate::app::App;
use crate::settings::{AuditSettings, Settings};

/// Orderly's order service and REST gateway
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
    Serve(Box<Settings>),
    /// Bring the orders database up to date
    Migrate(OrdersDatabase),
    /// Check the books of a running shop, print the report, and fail on a violation
    Audit(AuditSettings),
}

fn main() -> ExitCode {
    let Cli { command, telemetry } = Cli::parse();
    orderly_runtime::main("orderly-order", &telemetry, async |runtime| match command {
        Command::Serve(settings) => serve(runtime, *settings).await,
        Command::Migrate(database) => database.open()?.migrate().await,
        Command::Audit(settings) => audit(runtime, settings).await,
    })
}

async fn serve(runtime: Runtime, settings: Settings) -> anyhow::Result<()> {
    runtime.serve_ops(settings.ops_listen).await?;
    let app = App::start(&runtime, &settings).await?;
    jobs::start(&runtime, &app);
    let router = http::router(app, &settings.cors_origins);
    let listener = tokio::net::TcpListener::bind(settings.listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {}", settings.listen))?;
    runtime.set_ready(settings.listen);
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    // Given the router itself, axum would copy every route for each connection.
    Ok(axum::serve(listener, router.into_make_service()).with_graceful_shutdown(runtime.stopping()).await?)
}

async fn audit(runtime: Runtime, settings: AuditSettings) -> anyhow::Result<()> {
    let db = settings.database.open()?.ready(&runtime).await?;
    let report = audit::run(&db, &settings.inventory.client(&settings.secrets)?).await?;
    println!("{}", serde_json::to_string_pretty(&report)?);
    ensure!(report.ok, "the audit found violations");
    Ok(())
}
