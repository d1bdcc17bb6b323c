//! The TLS key exchange X25519MLKEM768, which ring lacks.
//!
//! Terraform opens with a key for it. Otherwise rustls asks again for one on P-384, which takes a
//! round trip more and several times the arithmetic, and would not withstand a quantum computer.

use ml_kem::{Encapsulate, EncapsulationKey, MlKem768, TryKeyInit};
use rustls::crypto::ring::kx_group::X25519;
use rustls::crypto::{ActiveKeyExchange, CompletedKeyExchange, SupportedKxGroup};
use rustls::{Error, NamedGroup, PeerMisbehaved};

const X25519_KEY_LENGTH: usize = 32;

/// The server's side. In both shares and in the secret, ML-KEM's part comes first.
#[derive(Debug)]
pub(super) struct X25519MlKem768;

impl SupportedKxGroup for X25519MlKem768 {
    fn start_and_complete(&self, client_share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let invalid = || PeerMisbehaved::InvalidKeyShare;
        let (lattice, curve) = client_share.split_last_chunk::<X25519_KEY_LENGTH>().ok_or_else(invalid)?;
        let key = EncapsulationKey::<MlKem768>::new_from_slice(lattice).map_err(|_| invalid())?;
        let curve = X25519.start_and_complete(curve)?;
        let (ciphertext, secret) = key.encapsulate();
        Ok(CompletedKeyExchange {
            group: self.name(),
            pub_key: [&ciphertext[..], &curve.pub_key].concat(),
            secret: [&secret[..], curve.secret.secret_bytes()].concat().into(),
        })
    }

    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        Err(Error::General("only a client starts this key exchange".to_owned()))
    }

    fn name(&self) -> NamedGroup {
        NamedGroup::X25519MLKEM768
    }
}

#[cfg(test)]
mod tests {
    use ml_kem::{Decapsulate, Kem, KeyExport};

    use super::*;

    #[test]
    fn both_sides_reach_one_secret_and_no_two_exchanges_do() {
        let ((private, public), curve) = (MlKem768::generate_keypair(), X25519.start().unwrap());
        let share = [&public.to_bytes()[..], curve.pub_key()].concat();
        let [first, second] = [(); 2].map(|()| X25519MlKem768.start_and_complete(&share).unwrap());
        let (ciphertext, point) = first.pub_key.split_at(1088);
        let (lattice, curve) =
            (private.decapsulate_slice(ciphertext).unwrap(), curve.complete(point).unwrap());
        assert_eq!(first.secret.secret_bytes(), [&lattice[..], curve.secret_bytes()].concat());
        let halves = |exchange: &CompletedKeyExchange| exchange.secret.secret_bytes().to_vec();
        assert!(halves(&first).chunks(32).zip(halves(&second).chunks(32)).all(|(a, b)| a != b));
    }

    #[test]
    fn a_share_with_a_bad_part_is_refused() {
        let (lattice, curve) = (MlKem768::generate_keypair().1.to_bytes(), X25519.start().unwrap());
        let is_refused = |parts: [&[u8]; 2]| X25519MlKem768.start_and_complete(&parts.concat()).is_err();
        assert!(!is_refused([&lattice, curve.pub_key()]));
        assert!(is_refused([&[], &[]]) && is_refused([&lattice[1..], curve.pub_key()]));
        // Coefficients past the modulus, and a point of small order.
        assert!(is_refused([&[0xff; 1184], curve.pub_key()]) && is_refused([&lattice, &[0; 32]]));
    }
}
