//! A child process and whatever it starts, stopped together.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::Context;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::process::{Child, Command};

pub struct Process {
    child: Child,
    group: Pid,
}

impl Process {
    /// The child leads a process group of its own, so Ctrl-C reaches only us and we stop things in order.
    pub fn spawn(command: &mut Command, log: &Path) -> anyhow::Result<Self> {
        let log = File::options().create(true).append(true).open(log)?;
        let child = command.process_group(0).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log).spawn();
        let child = child.with_context(|| format!("cannot start {}", command.as_std().get_program().display()))?;
        Ok(Self { group: Pid::from_raw(child.id().context("the child has gone")? as i32), child })
    }

    pub fn id(&self) -> i32 {
        self.group.as_raw()
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub fn signal(&self, signal: Signal) {
        let _ = killpg(self.group, signal);
    }

    /// Signals and waits. Says whether the process ended cleanly.
    pub async fn end(mut self, signal: Signal) -> bool {
        self.signal(signal);
        let status = tokio::time::timeout(Duration::from_secs(30), self.child.wait()).await;
        matches!(status, Ok(Ok(status)) if status.success())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.signal(Signal::SIGKILL);
    }
}
