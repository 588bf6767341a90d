//! Finding or installing the browser that the tests drive.

use std::os::unix::fs::MetadataExt;

use anyhow::{Context, ensure};
use orderly_stack::run;
use tokio::process::Command;

const ADVICE: &str = "the browser tests need `chromedriver` and its Chromium on PATH; \
                      on Debian: apt-get install chromium chromium-driver fonts-noto-cjk";

fn is_on_path(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}

pub async fn provide() -> anyhow::Result<()> {
    if is_on_path("chromedriver") {
        return Ok(());
    }
    let is_root = std::fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0);
    ensure!(is_root && is_on_path("apt-get"), "{ADVICE}");
    eprintln!("Installing Chromium for the browser tests");
    let install = ["install", "-y", "--no-install-recommends", "chromium", "chromium-driver", "fonts-noto-cjk"];
    for arguments in [&["update"][..], &install] {
        let mut apt = Command::new("apt-get");
        run(apt.env("DEBIAN_FRONTEND", "noninteractive").arg("-qq").args(arguments)).await.context(ADVICE)?;
    }
    ensure!(is_on_path("chromedriver"), "{ADVICE}");
    Ok(())
}
