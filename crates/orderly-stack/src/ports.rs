//! Loopback ports that stay the same when a server restarts.

use std::net::TcpListener;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Below the range that the system gives to outgoing connections, which could take a port while its server is down.
const RANGE: std::ops::Range<usize> = 20_000..32_000;

pub fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicUsize> = LazyLock::new(|| rand::random_range(0..RANGE.len()).into());
    let candidates =
        (0..RANGE.len()).map(|_| (RANGE.start + NEXT.fetch_add(1, Ordering::Relaxed) % RANGE.len()) as u16);
    candidates.into_iter().find(|&port| is_free(port)).expect("a free port")
}

pub(crate) fn is_free(port: u16) -> bool {
    TcpListener::bind(("127.0.0.1", port)).is_ok()
}
