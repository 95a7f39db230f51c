//! NIST's known-answer procedure for signatures.

use sha2::{Digest, Sha256};

use crate::Drbg;

/// What a scheme makes of one record's generator and message.
#[derive(Clone, Debug)]
pub struct Answer {
    /// The public key.
    pub public_key: Vec<u8>,
    /// The secret key.
    pub secret_key: Vec<u8>,
    /// The message and the signature, in the scheme's order.
    pub signed_message: Vec<u8>,
}

/// The SHA-256 digests, in hex, of the three texts that are published.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Digests {
    /// The first record.
    pub single: String,
    /// The records, with an empty line between them.
    pub all: String,
    /// The whole `.rsp` file.
    pub rsp: String,
}

/// Runs the first `records` of NIST's 100. The texts reach a gigabyte, so they are never stored.
pub fn digests(
    name: &str,
    records: usize,
    mut answer: impl FnMut(&mut Drbg, &[u8]) -> Answer,
) -> Digests {
    let mut inputs = Drbg::new(&std::array::from_fn(|i| i as u8));
    let [mut single, mut all, mut rsp] = [(); 3].map(|()| Sha256::new());
    rsp.update(format!("# {name}\n\n"));
    for count in 0..records {
        let (mut seed, mut message) = ([0; 48], vec![0; 33 * (count + 1)]);
        inputs.fill(&mut seed);
        inputs.fill(&mut message);
        let Answer { public_key, secret_key, signed_message } =
            answer(&mut Drbg::new(&seed), &message);
        let record = format!(
            "count = {count}\nseed = {}\nmlen = {}\nmsg = {}\npk = {}\nsk = {}\nsmlen = {}\nsm = {}\n",
            hex::encode_upper(seed),
            message.len(),
            hex::encode_upper(&message),
            hex::encode_upper(public_key),
            hex::encode_upper(secret_key),
            signed_message.len(),
            hex::encode_upper(&signed_message),
        );
        if count == 0 {
            single.update(&record);
        } else {
            all.update("\n");
        }
        all.update(&record);
        rsp.update(&record);
        rsp.update("\n");
    }
    let [single, all, rsp] = [single, all, rsp].map(|hash| hex::encode(hash.finalize()));
    Digests { single, all, rsp }
}
