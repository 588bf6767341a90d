//! Running Cargo from inside `cargo run`.

use orderly_stack::{root, run};
use tokio::process::Command;

pub fn command() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    // Build scripts watch these, so passing xtask's own on would rebuild their crates each time.
    for (name, _) in std::env::vars_os() {
        if [&b"CARGO_PKG_"[..], b"CARGO_MANIFEST_"].iter().any(|prefix| name.as_encoded_bytes().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.current_dir(root());
    command
}

pub async fn build(release: bool) -> anyhow::Result<()> {
    eprintln!("Building the services");
    run(command().args(["build", "--workspace", "--bins"]).args(release.then_some("--release"))).await
}
