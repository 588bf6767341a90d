//! Where MySQL, Redis and RabbitMQ come from on this machine.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{bail, ensure};
use tokio::process::Command;

use crate::{Kind, root, run, target};

const SERVER_PACKAGES: [&str; 3] = ["mysql-server=9.6", "redis-server=8.8", "rabbitmq-server=4.2"];
const BASE_PACKAGES: [&str; 5] = ["bash", "coreutils", "sed", "grep", "sysroot_linux-64>=2.28"];

#[derive(Clone)]
pub enum Source {
    Official,
    /// An image made here from conda-forge packages, with the official images' commands, variables and ports.
    StandIn {
        tag: String,
    },
    Processes {
        prefix: PathBuf,
    },
}

impl Source {
    /// `ORDERLY_SERVERS` may be `official`, `stand-in` or `processes`; otherwise the first that works is taken.
    pub async fn find() -> anyhow::Result<Self> {
        let wanted = std::env::var("ORDERLY_SERVERS").ok();
        let allows = |name: &str| wanted.as_deref().is_none_or(|wanted| wanted == name);
        let has_docker = !allows("processes") || wanted.is_none() && succeeds("docker", &["version"]).await;
        if has_docker && allows("official") && pull_official().await {
            eprintln!("Servers: the official Docker images");
            return Ok(Self::Official);
        }
        if has_docker && allows("stand-in") && cfg!(target_os = "linux") {
            let tag = stand_in().await?;
            eprintln!("Servers: Docker, with a stand-in image made from conda-forge packages");
            return Ok(Self::StandIn { tag });
        }
        ensure!(allows("processes"), "ORDERLY_SERVERS={} cannot be had here", wanted.unwrap_or_default());
        let prefix = conda_environment("servers", &SERVER_PACKAGES).await?;
        eprintln!("Servers: conda-forge packages, as child processes");
        Ok(Self::Processes { prefix })
    }

    pub fn image(&self, kind: Kind) -> (&str, &str) {
        match (self, kind) {
            (Self::StandIn { tag }, _) => ("orderly-stand-in", tag),
            (_, Kind::MySql) => ("mysql", "9.6.0"),
            (_, Kind::Redis) => ("redis", "8.8.0"),
            (_, Kind::RabbitMq) => ("rabbitmq", "4.2.5"),
        }
    }
}

pub(crate) async fn succeeds(program: &str, arguments: &[&str]) -> bool {
    let mut command = Command::new(program);
    let status = command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true).status().await;
    status.is_ok_and(|status| status.success())
}

pub(crate) fn digest(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
}

async fn pull_official() -> bool {
    for kind in Kind::ALL {
        let (name, tag) = Source::Official.image(kind);
        let image = format!("{name}:{tag}");
        if !succeeds("docker", &["image", "inspect", &image]).await {
            eprintln!("Pulling {image}");
            if !succeeds("docker", &["pull", &image]).await {
                eprintln!("No registry offers {image}");
                return false;
            }
        }
    }
    true
}

async fn stand_in() -> anyhow::Result<String> {
    let scripts =
        [include_str!("../../../deploy/stand-in/entrypoint.sh"), include_str!("../../../deploy/stand-in/rootfs.sh")];
    let tag = digest((SERVER_PACKAGES, BASE_PACKAGES, scripts));
    let image = format!("orderly-stand-in:{tag}");
    if !succeeds("docker", &["image", "inspect", &image]).await {
        let servers = conda_environment("servers", &SERVER_PACKAGES).await?;
        let base = conda_environment("base", &BASE_PACKAGES).await?;
        eprintln!("Building the image {image}");
        let import =
            r#"sh "$0" "$1" "$2" | docker import -c 'ENTRYPOINT ["/entrypoint.sh"]' -c "ENV PATH=$1/bin:/bin" - "$3""#;
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", import]).arg(root().join("deploy/stand-in/rootfs.sh"));
        run(command.arg(servers).arg(base).arg(&image).stdout(Stdio::null())).await?;
    }
    Ok(tag)
}

/// Installs conda-forge packages under the target directory, once, and returns their prefix.
pub async fn conda_environment(name: &str, packages: &[&str]) -> anyhow::Result<PathBuf> {
    let prefix = target().join("conda").join(format!("{name}-{}", digest(packages)));
    if !prefix.join("complete").exists() {
        if !succeeds("micromamba", &["--version"]).await {
            bail!(
                "MySQL, Redis and RabbitMQ need either Docker with access to a registry, or `micromamba` on the PATH \
                 (https://mamba.readthedocs.io), and this machine has neither"
            );
        }
        eprintln!("Installing {} from conda-forge", packages.join(", "));
        let _ = std::fs::remove_dir_all(&prefix);
        let mut command = Command::new("micromamba");
        command.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"]);
        run(command.arg(&prefix).args(packages)).await?;
        std::fs::write(prefix.join("complete"), "")?;
    }
    Ok(prefix)
}
