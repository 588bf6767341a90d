//! Logs and traces.

use std::collections::HashMap;

use anyhow::Context;
use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{TraceContextExt, TracerProvider};
use opentelemetry_otlp::{SpanExporter, WithExportConfig};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::{Sampler, SdkTracerProvider};
use tracing::level_filters::LevelFilter;
use tracing::{Level, Span};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;
use tracing_subscriber::{Layer, Registry, fmt};

#[derive(Clone, clap::Args)]
pub struct Telemetry {
    /// What to log: a level, and `target=level` exceptions, with commas between
    #[arg(long, env = "ORDERLY_LOG", default_value = "info,lapin=off,sqlx=error", global = true)]
    log: Targets,
    /// Base URL of an OTLP/HTTP collector to send traces to, such as http://collector:4318
    #[arg(long, env = "ORDERLY_OTLP_ENDPOINT", global = true)]
    otlp_endpoint: Option<String>,
    /// The share of new traces to send, from 0 to 1
    #[arg(long, env = "ORDERLY_TRACE_RATIO", default_value_t = 1.0, global = true)]
    trace_ratio: f64,
}

pub(crate) fn start(service: &'static str, settings: &Telemetry) -> anyhow::Result<SdkTracerProvider> {
    let mut provider = SdkTracerProvider::builder()
        .with_resource(Resource::builder().with_service_name(service).build())
        .with_sampler(Sampler::ParentBased(Box::new(Sampler::TraceIdRatioBased(settings.trace_ratio))));
    if let Some(endpoint) = &settings.otlp_endpoint {
        let url = format!("{}/v1/traces", endpoint.trim_end_matches('/'));
        let exporter = SpanExporter::builder().with_http().with_endpoint(url).build();
        provider = provider.with_batch_exporter(exporter.context("ORDERLY_OTLP_ENDPOINT")?);
    }
    // Even with no collector, spans get ids, which tie one request's log lines and events together.
    let provider = provider.build();
    let traces = tracing_opentelemetry::layer().with_tracer(provider.tracer(service));
    let traces =
        traces.with_location(false).with_threads(false).with_tracked_inactivity(false).with_context_activation(false);
    let logs = fmt::layer().json().flatten_event(true).with_span_list(false).with_writer(std::io::stderr);
    let traced = Targets::new().with_target("order", Level::INFO);
    // The log must have no filter of its own. When a library asks whether a level is on, as sqlx does after a slow
    // statement, a layer's own filter keeps its "no" and applies it to the thread's next event.
    tracing_subscriber::registry()
        .with(logged_or_traced(settings.log.clone(), traced.clone()))
        .with(traces.with_filter(traced))
        .with(logs)
        .try_init()?;
    Ok(provider)
}

/// Spans are kept for traces even when the log is quieter than they are.
fn logged_or_traced(logged: Targets, traced: Targets) -> impl Layer<Registry> {
    let levels = logged.iter().map(|(_, level)| level).chain(logged.default_level());
    let most_verbose = levels.fold(LevelFilter::INFO, Ord::max);
    let filter = filter_fn(move |site| {
        let is_in = |targets: &Targets| targets.would_enable(site.target(), site.level());
        is_in(&logged) || (site.is_span() && is_in(&traced))
    });
    filter.with_max_level_hint(most_verbose)
}

/// The W3C trace context of the current span.
pub fn traceparent() -> Option<String> {
    let mut carrier = HashMap::new();
    TraceContextPropagator::new().inject_context(&Span::current().context(), &mut carrier);
    carrier.remove("traceparent")
}

/// Makes a span, not yet entered, part of the caller's trace, and fills its `trace_id` field for the logs.
pub fn continue_trace(span: &Span, traceparent: Option<&str>) {
    if let Some(traceparent) = traceparent {
        let carrier = HashMap::from([("traceparent".to_owned(), traceparent.to_owned())]);
        let _ = span.set_parent(TraceContextPropagator::new().extract(&carrier));
    }
    span.record("trace_id", tracing::field::display(span.context().span().span_context().trace_id()));
}
