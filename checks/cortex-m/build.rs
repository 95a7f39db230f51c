//! Makes the keys and the signature that go into flash, as a factory would.

use std::path::PathBuf;

use mq_signatures::insecure::EnTts20_28;
use mq_signatures::rand_core::SeedableRng;
use mq_signatures::signature::{Keypair, RandomizedSigner};
use mq_signatures::uov::UovIs;
use mq_signatures::{Generate, SigningKey};

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").unwrap());
    let write = |name, bytes: &[u8]| std::fs::write(out.join(name), bytes).unwrap();
    // A real factory would take its randomness from the operating system.
    let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(0);

    let vendor = SigningKey::<UovIs>::generate_from_rng(rng);
    write("vendor.pub", vendor.verifying_key().as_ref());
    write("command.sig", vendor.sign_with_rng(rng, b"open the valve").as_ref());
    let node = SigningKey::<EnTts20_28>::generate_from_rng(rng);
    write("node.key", node.seed());
    write("node.pub", node.verifying_key().as_ref());

    println!("cargo::rustc-link-search={}", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rerun-if-changed=memory.x");
}
