//! The tests that need an adapter. They are one program, so that each kernel is compiled once.

mod answers;
mod faults;

use std::io::Write;
use std::sync::LazyLock;

use mq_field::Gf2e32;

use crate::{Error, Gpu, Options};

/// Opens a graphics card, or else a software adapter.
fn open(max_buffer_len: usize) -> Result<Gpu, Error> {
    let open = |software| Gpu::open(Options { software, max_buffer_len });
    open(false).or_else(|_| open(true))
}

/// The device that the tests share, with buffers so small that their work is cut into pieces.
///
/// Without an adapter, a test says that it is left out. If `MQ_REQUIRE_GPU` is set, it fails.
fn gpu() -> Option<&'static Gpu> {
    static GPU: LazyLock<Result<Gpu, Error>> = LazyLock::new(|| open(16 << 20));
    if let Err(error) = &*GPU {
        assert!(matches!(error, Error::NoAdapter { .. }), "{error}");
        assert!(std::env::var_os("MQ_REQUIRE_GPU").is_none(), "{error}");
        let test = std::thread::current();
        // Unlike `eprintln`, this is shown when the test passes.
        writeln!(
            std::io::stderr(),
            "left out, as there is no GPU adapter: {}",
            test.name().unwrap()
        )
        .unwrap();
    }
    GPU.as_ref().ok()
}

fn elements(seed: u64, len: usize) -> Vec<Gf2e32> {
    let bytes = mq_testing::bytes(seed, 4 * len);
    bytes.as_chunks().0.iter().map(|&word| Gf2e32::new(u32::from_le_bytes(word))).collect()
}
