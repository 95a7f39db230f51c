//! The table that defines a scheme.

use mq_field::Error;

use super::circulant;

/// The sizes of a layered scheme, which terms its central map has, and the form of its key.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Design {
    pub(super) pattern: Pattern,
    /// Whether the key is the explicit one of LPSQR, and not a seed.
    pub(super) is_circulant: bool,
    /// The first variable of each layer, and then the number of variables.
    bounds: [u16; Self::MAX_LAYERS + 1],
    layer_count: u8,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Pattern {
    Dense,
    Tts,
    /// The middle layer has `h` products of vinegar variables, and `c` shifts the first.
    EnTts {
        h: u8,
        c: u8,
    },
    AmTts,
}

/// One layer of a [`Design`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// Its number, from 0.
    pub index: usize,
    /// The number of earlier variables.
    pub known: usize,
    /// The number of its own variables, and of its equations.
    pub new: usize,
    /// The number of earlier equations.
    pub first_equation: usize,
}

impl Design {
    /// The most layers.
    pub const MAX_LAYERS: usize = 16;
    /// The most variables in one layer.
    pub const MAX_LAYER_SIZE: usize = 128;
    /// The most variables in all.
    pub const MAX_VARIABLES: usize = 512;

    /// Every term that a layer allows. With one layer, this is UOV.
    ///
    /// # Errors
    ///
    /// If there is no vinegar or no layer, a layer is empty, or a size is past its limit.
    pub const fn rainbow(vinegar: usize, layers: &[usize]) -> Result<Self, Error> {
        Self::new(Pattern::Dense, vinegar, layers)
    }

    /// A sparse Rainbow, by the rule of SUPERCOP's tts6440.
    ///
    /// # Errors
    ///
    /// The same.
    pub const fn tts(vinegar: usize, layers: &[usize]) -> Result<Self, Error> {
        Self::new(Pattern::Tts, vinegar, layers)
    }

    /// Yang and Chen's enhanced TTS. Its middle layer is a reconstruction, as is all of the largest.
    ///
    /// # Errors
    ///
    /// Unless the sizes are (16, 22), (20, 28) or (24, 32).
    pub const fn entts(equations: usize, variables: usize) -> Result<Self, Error> {
        match (equations, variables) {
            (16, 22) => Self::new(Pattern::EnTts { h: 2, c: 1 }, 6, &[7, 2, 7]),
            (20, 28) => Self::new(Pattern::EnTts { h: 3, c: 0 }, 8, &[9, 2, 9]),
            (24, 32) => Self::new(Pattern::EnTts { h: 2, c: 1 }, 8, &[10, 4, 10]),
            _ => Err(Error::Unsupported("enTTS has the sizes (16, 22), (20, 28) and (24, 32)")),
        }
    }

    /// enTTS with the small keys that Yang, Cheng, Chen and Chen call LPSQR: circulant affine maps, and
    /// central coefficients of four bits. The field must be GF(256).
    ///
    /// # Errors
    ///
    /// The same.
    pub const fn entts_lpsqr(equations: usize, variables: usize) -> Result<Self, Error> {
        match Self::entts(equations, variables) {
            Ok(design) => Ok(Self { is_circulant: true, ..design }),
            error => error,
        }
    }

    /// A reconstruction of the amended TTS of Ding, Hu, Yang and Chen, in 34 variables.
    ///
    /// # Errors
    ///
    /// None. It has the type of the other constructors.
    pub const fn amtts() -> Result<Self, Error> {
        Self::new(Pattern::AmTts, 10, &[10, 4, 10])
    }

    const fn new(pattern: Pattern, vinegar: usize, layers: &[usize]) -> Result<Self, Error> {
        macro_rules! require {
            ($what:literal, $most:expr, $found:expr) => {
                if let Err(error) = Error::check_range($what, 1, $most, $found) {
                    return Err(error);
                }
            };
        }
        require!("the number of layers", Self::MAX_LAYERS, layers.len());
        require!("the number of vinegar variables", Self::MAX_VARIABLES, vinegar);
        let (mut bounds, mut index) = ([vinegar as u16; _], 0);
        while index < layers.len() {
            require!("the size of a layer", Self::MAX_LAYER_SIZE, layers[index]);
            bounds[index + 1] = bounds[index] + layers[index] as u16;
            index += 1;
        }
        require!("the number of variables", Self::MAX_VARIABLES, bounds[index] as usize);
        Ok(Self { pattern, is_circulant: false, bounds, layer_count: index as u8 })
    }

    /// The number of vinegar variables.
    pub const fn vinegar(&self) -> usize {
        self.bounds[0] as usize
    }

    /// n.
    pub const fn variables(&self) -> usize {
        self.bounds[self.layer_count as usize] as usize
    }

    /// m.
    pub const fn equations(&self) -> usize {
        self.variables() - self.vinegar()
    }

    /// The bytes in a [`Key`](super::Key).
    pub const fn key_len(&self) -> usize {
        if self.is_circulant { circulant::key_len(self) } else { size_of::<crate::Seed>() }
    }

    /// The layers, in the order in which they are solved.
    pub fn layers(&self) -> impl ExactSizeIterator<Item = Layer> + Clone {
        (0..self.layer_count.into()).map(|index| self.layer(index))
    }

    pub(super) const fn layer(&self, index: usize) -> Layer {
        let (known, end) = (self.bounds[index] as usize, self.bounds[index + 1] as usize);
        Layer { index, known, new: end - known, first_equation: known - self.vinegar() }
    }

    /// UOV needs no T, as mixing the equations of one layer hides nothing.
    pub(super) const fn mixes_equations(&self) -> bool {
        self.layer_count > 1
    }

    /// The coefficients that enTTS has in the layers before number `index`.
    pub(super) const fn entts_coefficients_before(&self, index: usize) -> usize {
        let (v, k, w) = (self.vinegar(), self.layer(0).new, self.layer(1).new);
        [0, k * (v - 1), (k + w) * (v - 1), (k + w) * (v - 1) + k * (k + 1)][index]
    }
}
