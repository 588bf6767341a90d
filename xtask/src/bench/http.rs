//! A bare HTTP/1.1 client. A full one would take a good part of the cores that it is there to measure.

use std::io::Write;

use anyhow::{Context, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

pub struct Http {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Http {
    pub async fn connect(port: u16) -> anyhow::Result<Self> {
        let stream = TcpStream::connect(("127.0.0.1", port)).await?;
        stream.set_nodelay(true)?;
        Ok(Self { stream, buffer: Vec::with_capacity(2048) })
    }

    /// `line` is the method and path, and `headers` are whole lines. Returns the status and the body.
    pub async fn send(&mut self, line: &str, headers: &str, body: &str) -> anyhow::Result<(u16, &[u8])> {
        self.buffer.clear();
        write!(self.buffer, "{line} HTTP/1.1\r\nhost: bench\r\ncontent-type: application/json\r\n")?;
        write!(self.buffer, "{headers}content-length: {}\r\n\r\n{body}", body.len())?;
        self.stream.write_all(&self.buffer).await?;
        self.buffer.clear();
        loop {
            ensure!(self.stream.read_buf(&mut self.buffer).await? > 0, "the gateway closed the connection");
            let mut headers = [httparse::EMPTY_HEADER; 16];
            let mut response = httparse::Response::new(&mut headers);
            let httparse::Status::Complete(start) = response.parse(&self.buffer)? else { continue };
            let length = response.headers.iter().find(|header| header.name == "content-length").context("no length")?;
            if self.buffer.len() >= start + str::from_utf8(length.value)?.parse::<usize>()? {
                let status = response.code.unwrap_or_default();
                return Ok((status, &self.buffer[start..]));
            }
        }
    }
}
