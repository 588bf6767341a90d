//! A TLS front for a server on loopback, with the test certificate.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs::default_provider;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

pub fn fixture(name: &str) -> PathBuf {
    orderly_stack::root().join("tests/fixtures").join(name)
}

pub async fn tls_front(target: u16) -> u16 {
    let pem = fixture("localhost.pem");
    let (certificate, key) =
        (CertificateDer::from_pem_file(&pem).unwrap(), PrivateKeyDer::from_pem_file(&pem).unwrap());
    let config =
        ServerConfig::builder_with_provider(Arc::new(default_provider())).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth().with_single_cert(vec![certificate], key).unwrap();
    let (acceptor, listener) = (TlsAcceptor::from(Arc::new(config)), TcpListener::bind("127.0.0.1:0").await.unwrap());
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((client, _)) = listener.accept().await {
            let client = acceptor.accept(client);
            tokio::spawn(async move {
                let mut client = client.await?;
                tokio::io::copy_bidirectional(&mut client, &mut TcpStream::connect(("127.0.0.1", target)).await?).await
            });
        }
    });
    port
}
