//! A child process that ends when it is dropped.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, ensure};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::process::{Child, Command};

pub struct Process {
    child: Child,
    id: i32,
    leads_group: bool,
}

/// Runs a command to its end, with its output shown. If this is dropped, whatever the command started ends too.
pub async fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = Process::spawn(command, true)?.child.wait().await?;
    ensure!(status.success(), "{} failed: {status}", command.as_std().get_program().display());
    Ok(())
}

pub fn log_to<'a>(command: &'a mut Command, log: &Path) -> std::io::Result<&'a mut Command> {
    let log = File::options().create(true).append(true).open(log)?;
    Ok(command.stdout(log.try_clone()?).stderr(log))
}

impl Process {
    /// A child that leads a group is signalled together with its own children, and Ctrl-C does not reach it.
    /// Any other stays in our group, and so ends with us when that group is killed.
    pub fn spawn(command: &mut Command, leads_group: bool) -> anyhow::Result<Self> {
        if leads_group {
            command.process_group(0);
        }
        let child = command.stdin(Stdio::null()).spawn();
        let child = child.with_context(|| format!("cannot start {}", command.as_std().get_program().display()))?;
        Ok(Self { id: child.id().context("the child has gone")? as i32, child, leads_group })
    }

    pub fn id(&self) -> i32 {
        self.id
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    pub fn signal(&self, signal: Signal) {
        if self.leads_group || self.child.id().is_some() {
            let _ = kill(Pid::from_raw(if self.leads_group { -self.id } else { self.id }), signal);
        }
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
