//! Mutual TLS with the CLI.
//!
//! Each side makes a self-signed certificate for one run. The CLI passes its own in the
//! environment, and only a client that holds that certificate's key is served.

use std::sync::Arc;

use p521::ecdsa::signature::Verifier;
use rcgen::{CertificateParams, KeyPair};
use rustls::client::danger::HandshakeSignatureValid;
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{
    AlgorithmIdentifier, CertificateDer, InvalidSignature, SignatureVerificationAlgorithm, UnixTime, alg_id,
};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::sign::{CertifiedKey, Signer, SigningKey, SingleCertAndKey};
use rustls::{
    CertificateError, DigitallySignedStruct, DistinguishedName, ServerConfig, SignatureAlgorithm,
    SignatureScheme,
};
use tokio_rustls::TlsAcceptor;

use super::key_exchange::X25519MlKem768;
use crate::{Error, Result};

/// The acceptor for a CLI with this certificate, and our own certificate for the handshake line.
pub(super) fn acceptor(client_pem: &str) -> Result<(TlsAcceptor, CertificateDer<'static>)> {
    let pinned = CertificateDer::from_pem_slice(client_pem.as_bytes())
        .map_err(|error| Error::from(error).context("reading PLUGIN_CLIENT_CERT"))?;
    let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P384_SHA384)?;
    let ours = CertificateParams::new(["localhost".to_owned()])?.self_signed(&key)?.der().clone();
    let identity = CertifiedKey::new(vec![ours.clone()], Arc::new(OwnKey(Arc::new(key))));
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, which the next line adds")]
    let mut crypto = rustls::crypto::ring::default_provider();
    crypto.kx_groups.insert(0, &X25519MlKem768);
    let verifier = Pinned { certificate: pinned, standard: crypto.signature_verification_algorithms };
    let mut config = ServerConfig::builder_with_provider(Arc::new(crypto))
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_client_cert_verifier(Arc::new(verifier))
        .with_cert_resolver(Arc::new(SingleCertAndKey::from(identity)));
    config.alpn_protocols = vec![b"h2".to_vec()];
    config.send_tls13_tickets = 0;
    Ok((Arc::new(config).into(), ours))
}

/// Signs with the key as it was generated. For rustls to load it would take another point
/// multiplication in every start.
#[derive(Clone, Debug)]
struct OwnKey(Arc<KeyPair>);

impl SigningKey for OwnKey {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&self.scheme()).then(|| Box::new(self.clone()) as _)
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for OwnKey {
    fn sign(&self, message: &[u8]) -> Verdict<Vec<u8>> {
        rcgen::SigningKey::sign(&*self.0, message).map_err(|error| rustls::Error::General(error.to_string()))
    }

    fn scheme(&self) -> SignatureScheme {
        SignatureScheme::ECDSA_NISTP384_SHA384
    }
}

/// The usual verifier refuses the CLI's certificate, which is a CA's.
#[derive(Debug)]
struct Pinned {
    certificate: CertificateDer<'static>,
    standard: WebPkiSupportedAlgorithms,
}

type Verdict<T> = std::result::Result<T, rustls::Error>;

impl ClientCertVerifier for Pinned {
    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        presented: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Verdict<ClientCertVerified> {
        if *presented == self.certificate {
            Ok(ClientCertVerified::assertion())
        } else {
            Err(CertificateError::UnknownIssuer.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        Err(rustls::PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Verdict<HandshakeSignatureValid> {
        let algorithms =
            if signed.scheme == SignatureScheme::ECDSA_NISTP521_SHA512 { &P521 } else { &self.standard };
        verify_tls13_signature(message, certificate, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        [P521.supported_schemes(), self.standard.supported_schemes()].concat()
    }
}

/// The CLI's key is on P-521, which ring lacks.
static P521: WebPkiSupportedAlgorithms = WebPkiSupportedAlgorithms {
    all: &[&EcdsaP521],
    mapping: &[(SignatureScheme::ECDSA_NISTP521_SHA512, &[&EcdsaP521])],
};

#[derive(Debug)]
struct EcdsaP521;

impl SignatureVerificationAlgorithm for EcdsaP521 {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> std::result::Result<(), InvalidSignature> {
        let key = p521::ecdsa::VerifyingKey::from_sec1_bytes(public_key).map_err(|_| InvalidSignature)?;
        let signature = p521::ecdsa::Signature::from_der(signature).map_err(|_| InvalidSignature)?;
        key.verify(message, &signature).map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_SHA512
    }
}

#[cfg(test)]
mod tests {
    use p521::ecdsa::signature::Signer;
    use p521::ecdsa::{Signature, SigningKey};

    use super::*;

    #[test]
    fn a_p521_signature_holds_only_for_its_key_and_message() {
        let key = |seed| SigningKey::from_slice(&[[0].as_slice(), &[seed; 65]].concat()).unwrap();
        let public = |seed| key(seed).verifying_key().to_sec1_point(false);
        let signature: Signature = key(1).sign(b"transcript");
        let verify = |seed, message| {
            EcdsaP521
                .verify_signature(public(seed).as_bytes(), message, signature.to_der().as_bytes())
                .is_ok()
        };
        assert!(verify(1, b"transcript"));
        assert!(!verify(2, b"transcript"));
        assert!(!verify(1, b"transcrypt"));
    }
}
