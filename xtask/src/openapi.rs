//! `cargo xtask openapi`: saves the OpenAPI document, validates it, and uses a client that is generated from it.

use std::path::{Path, PathBuf};

use orderly_stack::api::Api;
use orderly_stack::{Plan, Service, Shop, root, run as run_command, target};
use tokio::process::Command;

use crate::with_servers;

pub async fn run() -> anyhow::Result<()> {
    let tools = install_tools().await?;
    with_servers("openapi", false, async |servers| {
        let plan = Plan::new("openapi", servers.urls.clone(), target().join("openapi/logs"));
        let mut shop = Shop::new(plan.set("ORDERLY_WEBHOOKS_ALLOW_PRIVATE", true));
        shop.start().await?;
        let outcome = check(&shop, &tools).await;
        shop.stop().await;
        outcome
    })
    .await
}

/// Returns the folder of the tools' programs.
async fn install_tools() -> anyhow::Result<PathBuf> {
    let environment = target().join("openapi-tools");
    run_command(Command::new("python3").args(["-m", "venv"]).arg(&environment)).await?;
    let programs = environment.join("bin");
    let mut install = Command::new(programs.join("pip"));
    install.args(["install", "--quiet", "--disable-pip-version-check", "--requirement"]);
    run_command(install.arg(root().join("tests/client/requirements.txt"))).await?;
    Ok(programs)
}

async fn check(shop: &Shop, tools: &Path) -> anyhow::Result<()> {
    let url = shop.urls_of(Service::Order).remove(0);
    let document = Api::new(url.clone()).get("/openapi.json").await.expect(200)?;
    let snapshot = root().join("docs/openapi.json");
    std::fs::write(&snapshot, serde_json::to_string_pretty(&document)? + "\n")?;
    run_command(Command::new(tools.join("openapi-spec-validator")).arg(&snapshot)).await?;

    let generated = target().join("openapi/client");
    std::fs::create_dir_all(&generated)?;
    let mut generate = Command::new(tools.join("openapi-python-client"));
    // The generator formats its output with a program that it looks for on the PATH.
    generate.env("PATH", tools).args(["generate", "--meta", "none", "--overwrite", "--fail-on-warning"]);
    run_command(generate.arg("--path").arg(&snapshot).arg("--output-path").arg(generated.join("orderly"))).await?;

    let secrets = &shop.plan.secrets;
    let mut script = Command::new(tools.join("python"));
    script.arg(root().join("tests/client/order.py")).env("PYTHONPATH", &generated).env("ORDERLY_URL", url);
    script.env("ORDERLY_ADMIN_TOKEN", secrets.token("boss", &["admin"]));
    script.env("ORDERLY_MEMBER_TOKEN", secrets.token("ann", &[]));
    run_command(script.env("ORDERLY_SANDBOX_SECRET", &secrets.sandbox)).await
}
