//! A TCP proxy on loopback that cuts connections on demand.

use std::sync::{Arc, Mutex};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::AbortHandle;

pub struct Proxy {
    pub port: u16,
    is_down: watch::Sender<bool>,
    trap: Arc<Mutex<Trap>>,
    task: AbortHandle,
}

#[derive(Default)]
struct Trap {
    marker: Option<Vec<u8>>,
    sprung: usize,
}

impl Proxy {
    pub async fn start(target: u16) -> std::io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let (port, is_down, trap) =
            (listener.local_addr()?.port(), watch::Sender::new(false), Arc::<Mutex<Trap>>::default());
        let (outages, traps) = (is_down.subscribe(), trap.clone());
        let task = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let (mut outages, trap) = (outages.clone(), traps.clone());
                tokio::spawn(async move {
                    tokio::select! {
                        biased;
                        _ = outages.wait_for(|&is_down| is_down) => {}
                        _ = forward(client, target, &trap) => {}
                    }
                });
            }
        });
        Ok(Self { port, is_down, trap, task: task.abort_handle() })
    }

    /// While down, every connection is closed at once.
    pub fn set_down(&self, is_down: bool) {
        self.is_down.send_replace(is_down);
    }

    /// The next MySQL connection to send `marker` has its following `COMMIT` carried out, and is cut before the reply.
    pub fn lose_commit_after(&self, marker: &str) {
        lock(&self.trap).marker = Some(marker.into());
    }

    pub fn commits_lost(&self) -> usize {
        lock(&self.trap).sprung
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.task.abort();
    }
}

fn lock(trap: &Mutex<Trap>) -> std::sync::MutexGuard<'_, Trap> {
    trap.lock().expect("no panic under this lock")
}

async fn forward(mut client: TcpStream, target: u16, trap: &Mutex<Trap>) -> std::io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", target)).await?;
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    let (mut up, mut down, mut is_doomed) = (vec![0; 1 << 16], vec![0; 1 << 16], false);
    loop {
        tokio::select! {
            length = client.read(&mut up) => {
                let sent = &up[..length?];
                if sent.is_empty() {
                    return Ok(());
                }
                server.write_all(sent).await?;
                is_doomed = is_doomed
                    || lock(trap).marker.take_if(|marker| sent.windows(marker.len()).any(|part| part == marker)).is_some();
                if is_doomed && sent.ends_with(b"COMMIT") {
                    server.read_u8().await?;
                    lock(trap).sprung += 1;
                    return Ok(());
                }
            }
            length = server.read(&mut down) => match length? {
                0 => return Ok(()),
                length => client.write_all(&down[..length]).await?,
            },
        }
    }
}
