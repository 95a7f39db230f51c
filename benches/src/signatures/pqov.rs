//! pqov, from shared libraries in the folder that `PQOV_LIBS` names.
//!
//! They are called `{gfni,avx2,ref}-{scheme}-{classic,pkc-skc}.so`. The build that matches our own back
//! end is used.

use std::error::Error;
use std::path::Path;

use libloading::Library;
use mq_signatures::signature::Keypair;
use mq_signatures::uov::UovScheme;
use mq_signatures::{Backend, Generate, SigningKey};

use super::{Entrant, MESSAGES, Operation, message};

/// Room for any key, so that a library built for other sizes fails a check and corrupts nothing.
const KEY_ROOM: usize = 4 << 20;
const SIGNATURE_ROOM: usize = 512;

/// The NIST interface. Each function returns 0 for success.
#[derive(Clone, Copy)]
struct Functions {
    keypair: unsafe extern "C" fn(*mut u8, *mut u8) -> i32,
    sign: unsafe extern "C" fn(*mut u8, *mut u64, *const u8, u64, *const u8) -> i32,
    verify: unsafe extern "C" fn(*const u8, u64, *const u8, u64, *const u8) -> i32,
}

impl Functions {
    fn load(path: &Path, prefix: &str) -> Result<Self, libloading::Error> {
        // SAFETY: the user vouches that this is pqov, whose `api.h` declares these functions. The
        // library is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(Library::new(path)?));
            Ok(Self {
                keypair: *library.get(format!("{prefix}_keypair"))?,
                sign: *library.get(format!("{prefix}_signature"))?,
                verify: *library.get(format!("{prefix}_verify"))?,
            })
        }
    }

    fn keypair(self, public: &mut Key, secret: &mut Key) {
        // SAFETY: both buffers have room.
        let status =
            unsafe { (self.keypair)(public.as_mut_ptr().cast(), secret.as_mut_ptr().cast()) };
        assert_eq!(status, 0);
    }

    fn sign(self, secret: &Key, message: &[u8]) -> [u8; SIGNATURE_ROOM] {
        let (mut signature, mut len) = ([0; SIGNATURE_ROOM], 0);
        // SAFETY: the buffers have room, and the message has the length given.
        let status = unsafe {
            (self.sign)(
                signature.as_mut_ptr(),
                &mut len,
                message.as_ptr(),
                message.len() as u64,
                secret.as_ptr().cast(),
            )
        };
        assert_eq!(status, 0);
        signature
    }

    fn accepts(self, public: &Key, message: &[u8], signature: &[u8]) -> bool {
        let lens = [signature.len() as u64, message.len() as u64];
        // SAFETY: the key has room, and the others have the lengths given.
        unsafe {
            (self.verify)(
                signature.as_ptr(),
                lens[0],
                message.as_ptr(),
                lens[1],
                public.as_ptr().cast(),
            ) == 0
        }
    }
}

/// Aligned, to give pqov its best.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);
type Key = [CacheLine];

fn key_from(bytes: &[u8]) -> Vec<CacheLine> {
    let mut key = vec![CacheLine([0; 64]); KEY_ROOM / 64];
    key.iter_mut().flat_map(|line| &mut line.0).zip(bytes).for_each(|(to, from)| *to = *from);
    key
}

pub(super) fn entrants<S: UovScheme>() -> Result<Vec<Entrant>, Box<dyn Error>> {
    let Some(folder) = std::env::var_os("PQOV_LIBS") else { return Ok(Vec::new()) };
    let (build, suffix, name) = match Backend::active() {
        Backend::PORTABLE => ("ref", "ref", "pqov, portable"),
        backend if backend.has_gfni() => ("gfni", "avx2", "pqov, GFNI"),
        _ => ("avx2", "avx2", "pqov, AVX2"),
    };
    let set = S::NAME["uov-".len()..].replace('i', "I").replace('v', "V");
    let load = |format: &str, infix: &str| {
        let path = Path::new(&folder).join(format!("{build}-{}-{format}.so", S::NAME));
        Functions::load(&path, &format!("pqov_uov_{set}{infix}_{suffix}"))
    };
    let (classic, compact) = (load("classic", "")?, load("pkc-skc", "_pkc_skc")?);

    let (mut public, mut secret) = (key_from(&[]), key_from(&[]));
    let mut all = vec![Entrant::new(name, Operation::Keygen, move |_| {
        classic.keypair(&mut public, &mut secret)
    })];

    // pqov gets our keys, and we check its signatures: so both do the same job.
    let key = SigningKey::<S>::generate();
    let ours = key.verifying_key();
    for (pqov, secret, public, sign, verify) in [
        (
            classic,
            &key.to_classic()[..],
            &ours.to_classic()[..],
            Operation::Sign,
            Operation::Verify,
        ),
        (compact, key.seed(), ours.as_ref(), Operation::SignOnce, Operation::VerifyOnce),
    ] {
        let (secret, public) = (key_from(secret), key_from(public));
        let signatures: Vec<_> = (0..MESSAGES).map(|i| pqov.sign(&secret, &message(i))).collect();
        mq_signatures::verify::<S>(ours.as_ref(), &message(0), &signatures[0][..S::SIGNATURE_LEN])?;
        all.push(Entrant::new(name, sign, move |i| pqov.sign(&secret, &message(i))));
        all.push(Entrant::new(name, verify, move |i| {
            assert!(pqov.accepts(&public, &message(i), &signatures[i][..S::SIGNATURE_LEN]));
        }));
    }
    Ok(all)
}
