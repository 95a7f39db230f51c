//! A small binary field, defined by where it lies in the AES field. This is for deriving constants,
//! and is not constant time.

/// A linear map of a byte, as the image of each bit.
type Columns = [u8; 8];

/// The isomorphism ψ between a byte of packed elements and the AES field, as vector spaces over the
/// small field. On the lowest element it is an embedding of fields.
#[derive(Clone, Copy)]
pub(super) struct Embedding {
    pub(super) bits: usize,
    pub(super) into_aes: Columns,
    pub(super) from_aes: Columns,
}

impl Embedding {
    /// Takes the images of the bits of the lowest element. Element i is multiplied by the i-th power of
    /// the AES field's x, as those powers are a basis over any subfield.
    pub(super) const fn new(bits: usize, images: Columns) -> Self {
        let (mut into_aes, mut from_aes) = ([0; 8], [0; 8]);
        const_for!(j in 8 => {
            into_aes[j] = aes_mul(images[j % bits], 1 << (j / bits));
        });
        const_for!(byte in 256 => {
            let image = apply(into_aes, byte as u8);
            assert!(byte == 0 || image != 0, "the modulus is reducible");
            if image.is_power_of_two() {
                from_aes[image.trailing_zeros() as usize] = byte as u8;
            }
        });
        Self { bits, into_aes, from_aes }
    }

    /// Sends x to a root of x^`bits` + `modulus`.
    pub(super) const fn of_modulus(bits: usize, modulus: u8) -> Self {
        const_for!(root in 256 => {
            let (mut powers, mut power) = ([0; 8], 1);
            const_for!(j in bits => {
                (powers[j], power) = (power, aes_mul(power, root as u8));
            });
            if power == apply(powers, modulus) {
                return Self::new(bits, powers);
            }
        });
        panic!("the modulus is reducible")
    }

    /// Sends z to a root of z² + z + `norm`.
    pub(super) const fn doubled(self, norm: u8) -> Self {
        let (mut root, mut images) = (0, self.into_aes);
        while aes_mul(root, root ^ 1) != apply(self.into_aes, norm) {
            root += 1;
        }
        const_for!(j in self.bits => {
            images[self.bits + j] = aes_mul(images[j], root);
        });
        Self::new(2 * self.bits, images)
    }

    /// Multiplies each element packed in `byte` by `scalar`.
    pub(super) const fn scale(self, byte: u8, scalar: u8) -> u8 {
        apply(self.from_aes, aes_mul(apply(self.into_aes, byte), apply(self.into_aes, scalar)))
    }
}

const fn apply(columns: Columns, byte: u8) -> u8 {
    let mut image = 0;
    const_for!(j in 8 => {
        image ^= columns[j] * (byte >> j & 1);
    });
    image
}

const fn aes_mul(mut a: u8, b: u8) -> u8 {
    let mut product = 0;
    const_for!(j in 8 => {
        product ^= a * (b >> j & 1);
        a = (a << 1) ^ (0x1b * (a >> 7));
    });
    product
}
