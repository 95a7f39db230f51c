//! The submitters' Rainbow Ia, classic, from the shared library that `RAINBOW_LIB` names.

use mq_signatures::insecure::RainbowIa;
use mq_signatures::signature::{Keypair, Signer};
use mq_signatures::{Generate, SigningKey};

use super::nist::{Keyed, Library, room_with};
use super::{Entrant, MESSAGES, Operation, message};

pub(super) fn from_environment() -> Result<Option<Library>, libloading::Error> {
    std::env::var_os("RAINBOW_LIB").map(|path| Library::load(&path, "")).transpose()
}

/// The peer gets our keys, and must give our signatures.
pub(super) fn entrants(library: Library) -> [Entrant; 3] {
    const NAME: &str = "the submitters, AVX2";
    let key = SigningKey::<RainbowIa>::generate();
    let signed = Vec::from_iter(
        (0..MESSAGES).map(|i| [&message(i), key.sign(&message(i)).as_ref()].concat()),
    );
    let mut sign = Keyed::new(library.sign, &key.to_long());
    let mut open = Keyed::new(library.open, key.verifying_key().as_ref());
    let (mut keys, to_open) = ([room_with(&[]), room_with(&[])], signed.clone());
    [
        Entrant::new(NAME, Operation::Keygen, move |_| library.keypair(&mut keys)),
        Entrant::new(NAME, Operation::Sign, move |i| assert!(sign.apply(&message(i)) == signed[i])),
        Entrant::new(NAME, Operation::Verify, move |i| {
            assert!(open.apply(&to_open[i]) == message(i))
        }),
    ]
}
