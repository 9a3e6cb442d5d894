//! TLS on rustls: whom to trust, what to present, and which ciphers to offer.

use std::io;
use std::sync::Arc;

use ferrible_sdk::prelude::*;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, CipherSuite, ClientConfig, ClientConnection, DigitallySignedStruct, RootCertStore,
    SignatureScheme, StreamOwned,
};
use ureq::unversioned::transport::TransportAdapter;

use super::Client;
use super::connect::{Securer, Stream};

type Verdict<T> = std::result::Result<T, rustls::Error>;

/// rustls's TLS 1.2 suites, by OpenSSL's names.
const SUITES: [(CipherSuite, &str); 6] = [
    (CipherSuite::TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, "ECDHE-ECDSA-AES128-GCM-SHA256"),
    (CipherSuite::TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, "ECDHE-ECDSA-AES256-GCM-SHA384"),
    (CipherSuite::TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-ECDSA-CHACHA20-POLY1305"),
    (CipherSuite::TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, "ECDHE-RSA-AES128-GCM-SHA256"),
    (CipherSuite::TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, "ECDHE-RSA-AES256-GCM-SHA384"),
    (CipherSuite::TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-RSA-CHACHA20-POLY1305"),
];

pub(super) fn securer(client: &Client) -> Result<Securer> {
    let options = client.options;
    let provider = Arc::new(provider(&options.ciphers.as_deref().unwrap_or_default().join(":"))?);
    let trust = if options.validate_certs { Some(Trust::load(client.ca_path, &provider)?) } else { None };
    let verifier = Verifier { trust, schemes: provider.signature_verification_algorithms.supported_schemes() };
    let builder = ClientConfig::builder_with_provider(Arc::clone(&provider)).with_safe_default_protocol_versions()?;
    let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
    let config = Arc::new(match &options.client_cert {
        Some(chain) => {
            let key_file = options.client_key.as_ref().unwrap_or(chain);
            let key = PrivateKeyDer::from_pem_file(key_file)
                .with_context(|| format!("cannot read an unencrypted private key from {}", key_file.display()))?;
            let identity = CertifiedKey::new(certificates(chain)?, provider.key_provider.load_private_key(key)?);
            builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity)))
        }
        None => builder.with_no_client_auth(),
    });
    Ok(Box::new(move |details, plain| {
        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        let mut connection = ClientConnection::new(Arc::clone(&config), name).map_err(io::Error::other)?;
        let mut socket = TransportAdapter::new(plain, Arc::clone(&details.current_time));
        socket.set_timeout(details.timeout);
        connection.complete_io(&mut socket)?;
        Ok(Stream::boxed(StreamOwned::new(connection, socket), true, |tls, timeout| tls.sock.set_timeout(timeout)))
    }))
}

fn certificates(file: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let read = CertificateDer::pem_file_iter(file).and_then(Iterator::collect::<std::result::Result<Vec<_>, _>>);
    let certificates = read.with_context(|| format!("cannot read certificates from {}", file.display()))?;
    if certificates.is_empty() {
        bail!("{} holds no PEM certificate", file.display());
    }
    Ok(certificates)
}

/// As with OpenSSL, the list of ciphers has no say in TLS 1.3.
fn provider(ciphers: &str) -> Result<CryptoProvider> {
    #[allow(deprecated, reason = "aws-lc, which adds post-quantum key exchange, is several times the size to ship")]
    let mut provider = ring::default_provider();
    if !ciphers.is_empty() {
        let refused: Vec<_> =
            SUITES.iter().filter(|(_, name)| !selects(ciphers, name)).map(|(suite, _)| *suite).collect();
        if refused.len() == SUITES.len() {
            bail!("ciphers: '{ciphers}' selects none of {}", SUITES.map(|(_, name)| name).join(", "));
        }
        provider.cipher_suites.retain(|suite| !refused.contains(&suite.suite()));
    }
    Ok(provider)
}

/// Whether an OpenSSL cipher list takes in the suite called `name`.
fn selects(list: &str, name: &str) -> bool {
    let covers = |word: &str| match word {
        "ALL" | "DEFAULT" | "HIGH" | "TLSv1.2" | "ECDH" | "EECDH" | "kEECDH" | "kECDHE" => true,
        "AES" | "AESGCM" => name.contains("AES"),
        "aRSA" | "aECDSA" => name.contains(&word[1..]),
        // These name a key exchange or a MAC that none of the suites uses.
        "RSA" | "SHA256" | "SHA384" => false,
        _ => word == name || name.split('-').any(|part| part == word),
    };
    let mut selected = false;
    for entry in list.split([':', ',', ' ']).filter(|entry| entry.trim_start_matches(['!', '-']).split('+').all(covers))
    {
        if entry.starts_with('!') {
            return false;
        }
        selected = !entry.starts_with('-');
    }
    selected
}

#[derive(Debug)]
struct Trust {
    certificates: Vec<CertificateDer<'static>>,
    chains: Arc<WebPkiServerVerifier>,
}

impl Trust {
    fn load(ca_path: Option<&Path>, provider: &Arc<CryptoProvider>) -> Result<Self> {
        let certificates = ca_path.map_or_else(|| Ok(rustls_native_certs::load_native_certs().certs), certificates)?;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.iter().cloned());
        let chains = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), Arc::clone(provider)).build();
        Ok(Self {
            certificates,
            chains: chains.context("no certificate authority is trusted: install ca-certificates")?,
        })
    }
}

/// Without `trust`, which `validate_certs: false` asks for, any server will do.
#[derive(Debug)]
struct Verifier {
    trust: Option<Trust>,
    schemes: Vec<SignatureScheme>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Verdict<ServerCertVerified> {
        let Some(trust) = &self.trust else { return Ok(ServerCertVerified::assertion()) };
        match trust.chains.verify_server_cert(certificate, intermediates, name, ocsp, now) {
            // `openssl req -x509` marks a self-signed certificate as an authority. OpenSSL accepts one from a server
            // if that very certificate is trusted. webpki has checked its dates by the time it objects to the mark.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(error)))
                if matches!(error.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity)) =>
            {
                if !trust.certificates.iter().any(|trusted| trusted == certificate) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
                verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        let Some(trust) = &self.trust else { return Ok(HandshakeSignatureValid::assertion()) };
        trust.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        let Some(trust) = &self.trust else { return Ok(HandshakeSignatureValid::assertion()) };
        trust.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.schemes.clone()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_openssl_cipher_lists() {
        let lists = [
            "HIGH:!aNULL:@SECLEVEL=2",
            "ECDH+AESGCM",
            "ECDHE-RSA-AES128-GCM-SHA256",
            "!AES128:ALL",
            "ECDHE+CHACHA20",
            "RSA",
        ];
        assert_eq!(
            lists.map(|list| super::selects(list, "ECDHE-RSA-AES128-GCM-SHA256")),
            [true, true, true, false, false, false]
        );
    }
}
