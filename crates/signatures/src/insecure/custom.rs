//! Layer lists that a user defines.

use core::fmt::Debug;
use core::hash::Hash;
use core::marker::PhantomData;

use mq_trapdoor::Element;
use mq_trapdoor::layered::Design;

use super::layered::{Layers, implement_layered};
use super::paper::Paper;
use crate::scheme::Sealed;
use crate::{Scheme, Signature};

/// The table of a [`Custom`] set.
pub trait Definition: Copy + Debug + Eq + Hash + Send + Sync + 'static {
    /// GF(31), or a binary field of up to 256 elements.
    type Field: Element;
    /// The name, for error messages.
    const NAME: &'static str;
    /// The number of vinegar variables.
    const VINEGAR: usize;
    /// The size of each layer: at most 16 of them, of up to 128, and 512 variables in all.
    const LAYERS: &'static [usize];
    /// Whether the central map is that of TTS, and not Rainbow's.
    const IS_SPARSE: bool = false;
}

/// Open to Beullens's attacks if it has two layers or more: Rainbow, TTS or UOV with any list of layers.
///
/// `LEN` is the bytes in a signature: those that the bits of n elements fill, or over GF(31) 2·⌈n/3⌉.
///
/// ```
/// use mq_signatures::insecure::{Custom, Definition, mq_field::Gf16};
/// use mq_signatures::signature::{Keypair, Signer, Verifier};
/// use mq_signatures::{Generate, SigningKey};
///
/// #[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
/// struct Mine;
///
/// impl Definition for Mine {
///     type Field = Gf16;
///     const NAME: &str = "rainbow-16-24-24-20";
///     const VINEGAR: usize = 24;
///     const LAYERS: &[usize] = &[24, 20];
/// }
///
/// let key = SigningKey::<Custom<Mine, 34>>::generate();
/// key.verifying_key().verify(b"hello", &key.sign(b"hello"))?;
/// # Ok::<(), mq_signatures::signature::Error>(())
/// ```
///
/// Another `LEN`, or a definition past the limits, is a compile-time error:
///
/// ```compile_fail,E0080
/// # use mq_signatures::insecure::{Custom, Definition, mq_field::Gf16};
/// # use mq_signatures::{Generate, SigningKey};
/// # #[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
/// # struct Mine;
/// # impl Definition for Mine {
/// #     type Field = Gf16;
/// #     const NAME: &str = "rainbow-16-24-24-20";
/// #     const VINEGAR: usize = 24;
/// #     const LAYERS: &[usize] = &[24, 20];
/// # }
/// let key = SigningKey::<Custom<Mine, 68>>::generate();
/// ```
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Custom<D, const LEN: usize>(PhantomData<D>);

impl<D: Definition, const LEN: usize> Sealed for Custom<D, LEN> {
    type Family = Paper<Layers<D::Field>>;
    const FAMILY: &'static Self::Family = &{
        let design = match D::IS_SPARSE {
            true => Design::tts(D::VINEGAR, D::LAYERS),
            false => Design::rainbow(D::VINEGAR, D::LAYERS),
        };
        let family = Paper::layered(D::NAME, design);
        assert!(family.sizes.signature == LEN, "`LEN` must be the bytes in a signature");
        family
    };

    fn zero_signature() -> <Self as Scheme>::SignatureBytes {
        [0; LEN]
    }
}

impl<D: Definition, const LEN: usize> Scheme for Custom<D, LEN> {
    const NAME: &'static str = D::NAME;
    const SEED_LEN: usize = Self::FAMILY.sizes.seed;
    const PUBLIC_KEY_LEN: usize = Self::FAMILY.sizes.public_key;
    const SIGNATURE_LEN: usize = Self::FAMILY.sizes.signature;
    type SignatureBytes = [u8; LEN];
}

impl<D: Definition, const LEN: usize> From<Signature<Custom<D, LEN>>> for [u8; LEN] {
    fn from(signature: Signature<Custom<D, LEN>>) -> Self {
        signature.0
    }
}

implement_layered!([D: Definition, const LEN: usize] Custom<D, LEN>, D::Field);
