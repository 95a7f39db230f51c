//! The bilinear form of a system over GF(16) on a few points.

use core::fmt;
use core::ops::Range;

use mq_arch::{Arithmetic, Backend, Kernel, STACK_SCRATCH_LIMIT, Secrecy, Simd, scratch_len};
use mq_field::kernels::{add_truncated, first_lanes, load_padded};
use mq_field::{Error, LeftFactor, View, ViewMut};

use super::Layer;
use super::fold::fold_row;
use super::passes::Passes;
use crate::Generator;

/// The room for the points as a left factor, where the stack must be spared.
const SMALL_ROOM: usize = if cfg!(debug_assertions) { 2 * 1024 } else { 4 * 1024 };

/// The largest table of all points against all. Past that, two passes over P1 are no slower than one that
/// has little memory left.
const SQUARE_LIMIT: usize = 14 * 1024;

/// Where the coefficients of a system are.
pub enum Public<'a> {
    /// P1 and P2 come from a generator, in any order and perhaps more than once. The slice is P3.
    Generated(Generator<'a>, &'a [u8]),
    /// All are stored.
    #[cfg(feature = "alloc")]
    Stored(&'a crate::System),
}

/// Where P1 and P2 are.
pub enum Secret<'a> {
    /// They come from a generator, in any order and perhaps more than once.
    Generated(Generator<'a>),
    /// P1 and S are stored.
    #[cfg(feature = "alloc")]
    Stored(&'a super::Trapdoor),
}

/// A table of entries, with a column for each of k points x₀, x₁, ….
///
/// Its first k rows are a matrix G whose quadratic form is that of the system on the span of the points. So
/// Gᵢᵢ is the value at xᵢ, and Gᵢⱼ + Gⱼᵢ is the polar form of xᵢ and xⱼ. If the points are vinegar values, there
/// is also a row for each oil variable: its entry j is that variable's column in xⱼ·S.
pub struct Gram<'a> {
    layer: Layer,
    /// The k points, and then perhaps the columns of O.
    points: LeftFactor<'a>,
    k: usize,
    /// Its rows are padded to whole vectors.
    table: &'a mut [u8],
    stride: usize,
}

/// What a table of zeros is made for.
struct Plan {
    /// Those that each point has.
    variables: usize,
    k: usize,
    /// The entries for which each row has room.
    width: usize,
    is_stored: bool,
    secrecy: Secrecy,
}

impl<'a> Gram<'a> {
    /// The most rows in a table.
    pub const MAX_POINTS: usize = 256;

    /// Lends `work` the table of `points`, which lie end to end. They are public, and nothing is wiped.
    ///
    /// # Errors
    ///
    /// Those of `work`; if the field is not GF(16) or a length does not match `layer`; and
    /// [`Error::Scratch`] if the table needs a heap that this build lacks.
    pub fn of_points(
        layer: Layer,
        system: Public<'_>,
        points: &[u8],
        work: &mut dyn FnMut(Gram<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (shape, is_stored) = (layer.shape(), !matches!(system, Public::Generated(..)));
        let (k, secrecy) =
            (Error::count_items("the points", shape.point_len(), points)?, Secrecy::Public);
        let plan = Plan { variables: shape.variables, k, width: k, is_stored, secrecy };
        Self::with_zero(layer, points, plan, |mut gram| {
            let (held, (points, mut g)) = (gram.table.len(), gram.part(k, 0..k));
            match system {
                Public::Generated(generator, p3) => {
                    Passes::with(layer, generator, secrecy, |mut passes| {
                        passes.write_oil_terms(points, p3, g.reborrow())?;
                        passes.add_p1_terms(points, 0..k, held, g)
                    })?
                }
                #[cfg(feature = "alloc")]
                Public::Stored(system) => write_form(shape, system.matrix()?, points, secrecy, g)?,
            }
            work(gram)
        })
    }

    /// Lends `work` the table of some vinegar values, and wipes it afterwards. In `points`, those lie end to
    /// end and are followed by the columns of O.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn of_vinegar(
        layer: Layer,
        system: Secret<'_>,
        points: &[u8],
        work: &mut dyn FnMut(Gram<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (vinegar, o) = (layer.vinegar(), layer.oil().variables);
        let height = Error::count_items("the points", vinegar.point_len(), points)?;
        Error::check_range("the number of points", o + 1, Self::MAX_POINTS, height)?;
        let (k, is_stored) = (height - o, !matches!(system, Secret::Generated(_)));
        let square_len = height * scratch_len([height * vinegar.entry_len()]);
        let is_square =
            !is_stored && square_len <= SQUARE_LIMIT.min(STACK_SCRATCH_LIMIT - SMALL_ROOM);
        let (width, secrecy) = (if is_square { height } else { k.max(o) }, Secrecy::Secret);

        let plan = Plan { variables: vinegar.variables, k, width, is_stored, secrecy };
        Self::with_zero(layer, points, plan, |mut gram| {
            // With W for the vinegar values, the oil rows are Oᵀ·P1·Wᵀ + (W·P1·O + W·P2)ᵀ. The second term is
            // found first, beside G or in its place.
            match system {
                Secret::Generated(generator) => {
                    Passes::with(layer, generator, secrecy, |passes| {
                        if is_square {
                            gram.tabulate_at_once(passes)
                        } else {
                            gram.tabulate_in_turn(passes)
                        }
                    })?
                }
                #[cfg(feature = "alloc")]
                Secret::Stored(trapdoor) => {
                    let ([p1, s], (points, second_term)) =
                        (trapdoor.matrices()?, gram.part(k, 0..o));
                    s.add_product(points, second_term)?;
                    gram.add_transposed(0)?;
                    let (points, g) = gram.part(k, 0..k);
                    write_form(vinegar, p1, points, secrecy, g)?;
                }
            }
            work(gram)
        })
    }

    /// One pass over P1 gives all points against all.
    fn tabulate_at_once(&mut self, mut passes: Passes<'_>) -> Result<(), Error> {
        let (k, height, held) = (self.k, self.points.height(), self.table.len());
        let (points, mut all) = self.part(height, 0..height);
        let (width, g_width) = (all.columns(), all.columns() / height * k);
        passes.add_p2_terms(points, all.reborrow().part(0..k, g_width..width))?;
        passes.add_p1_terms(points, 0..height, held, all)?;
        self.add_transposed(k)
    }

    /// One pass gives P1·O, and another P1·Wᵀ.
    fn tabulate_in_turn(&mut self, mut passes: Passes<'_>) -> Result<(), Error> {
        let (k, height, held) = (self.k, self.points.height(), self.table.len());
        let (points, mut second_term) = self.part(k, 0..height - k);
        passes.add_p2_terms(points, second_term.reborrow())?;
        passes.add_p1_terms(points, k..height, held, second_term)?;
        self.add_transposed(0)?;
        self.table[..k * self.stride].fill(0);
        let (points, all) = self.part(height, 0..k);
        passes.add_p1_terms(points, 0..k, held, all)
    }

    fn with_zero(
        layer: Layer,
        points: &[u8],
        Plan { variables, k, width, is_stored, secrecy }: Plan,
        work: impl FnOnce(Gram<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (packing, entry_len) = (layer.shape().packing, layer.shape().entry_len());
        let height = points.len() / packing.byte_len(variables);
        Error::check_range("the number of points", 1, Self::MAX_POINTS, height)?;
        let room = |columns| LeftFactor::room(packing, height, columns);
        // The oil variables of a whole point are needed all at once.
        let at_once = if variables > layer.0.split { layer.oil().variables + 7 } else { 1 };
        let most = if is_stored { usize::MAX } else { room(at_once).max(SMALL_ROOM) };
        let stride = scratch_len([width * entry_len]);
        secrecy.with_nested_scratch(
            [height * stride, room(variables).min(most)],
            |[table, room]| {
                let points = LeftFactor::new(packing, variables, points, room)?;
                work(Gram { layer, points, k, table, stride })
            },
        )
    }

    /// The points, and those `entries` of the first `rows`.
    fn part(
        &mut self,
        rows: usize,
        entries: Range<usize>,
    ) -> (&mut LeftFactor<'a>, ViewMut<'_, u8>) {
        let len = self.layer.shape().entry_len();
        let table =
            ViewMut::new(self.points.height(), self.stride, self.table).expect("it is that large");
        (&mut self.points, table.part(0..rows, entries.start * len..entries.end * len))
    }

    /// Adds to the oil rows the transpose of the k × o entries from number `first` of the other rows on.
    fn add_transposed(&mut self, first: usize) -> Result<(), Error> {
        let (from, to) = self.table.split_at_mut(self.k * self.stride);
        let (shape, stride) = (self.layer.shape(), self.stride);
        let job = AddTransposed {
            from: &from[first * shape.entry_len()..],
            to,
            stride,
            entry_len: shape.entry_len(),
        };
        shape.packing.run_nibbles(Backend::active(), job)
    }

    /// Adds a linear form to the first column. It has an entry for each variable, which `generator` gives.
    ///
    /// Each row gets the form's value at its point, which for oil variable c is (O·e_c, e_c).
    ///
    /// # Errors
    ///
    /// [`Error::Scratch`], if an entry needs a heap that this build lacks.
    pub fn add_linear_form(&mut self, generator: Generator<'_>) -> Result<(), Error> {
        let (layer, height) = (self.layer, self.points.height());
        let (points, column) = self.part(height, 0..1);
        Passes::add_linear_form(layer, generator, points, column)
    }

    /// G. The spare bits of a table's entries are unspecified.
    pub fn rows(&self) -> View<'_, u8> {
        let table = View::at_start(self.k, self.stride, self.table).expect("it is that large");
        table.part(0..self.k, 0..self.k * self.layer.shape().entry_len())
    }

    /// Gives up G. Returns zeros in its place, as many as the oil rows have bytes; and the oil rows.
    pub fn recycle(&mut self) -> (&mut [u8], View<'_, u8>) {
        let (oil, len) = (self.points.height() - self.k, self.k * self.layer.shape().entry_len());
        let (spare, rows) = self.table.split_at_mut(self.k * self.stride);
        spare[..oil * len].fill(0);
        let rows = View::new(oil, self.stride, rows).expect("it is that large");
        (&mut spare[..oil * len], rows.part(0..oil, 0..len))
    }
}

impl Layer {
    /// Writes the P3 that hides `oil_space` among the P1 and P2 of `generator`, and stores neither. For a
    /// few oil variables over GF(16), that is faster than making a [`Trapdoor`](super::Trapdoor).
    ///
    /// # Errors
    ///
    /// Those of [`Gram::of_points`].
    pub fn write_p3(
        self,
        oil_space: &[u8],
        generator: Generator<'_>,
        p3: &mut [u8],
    ) -> Result<(), Error> {
        Error::check_length("the oil space", self.oil_space_len(), oil_space)?;
        Error::check_length("P3", self.oil().byte_len(), p3)?;
        let (o, v) = (self.oil().variables, self.vinegar().variables);
        let plan =
            Plan { variables: v, k: o, width: o, is_stored: false, secrecy: Secrecy::Secret };
        Gram::with_zero(self, oil_space, plan, |mut gram| {
            let (held, (points, mut sum)) = (gram.table.len(), gram.part(o, 0..o));
            Passes::with(self, generator, Secrecy::Secret, |mut passes| {
                passes.add_p2_terms(points, sum.reborrow())?;
                passes.add_p1_terms(points, 0..o, held, sum)
            })?;
            (0..o).for_each(|index| fold_row(self.oil(), index, gram.rows().row(index), p3));
            self.0.packing.clear_spare_bits(self.0.equations, p3);
            Ok(())
        })
    }
}

/// Writes X·U·Xᵀ, where X is as many of `points` as `form` has rows.
#[cfg(feature = "alloc")]
fn write_form(
    shape: crate::Shape,
    u: mq_field::Panels<'_>,
    points: &mut LeftFactor<'_>,
    secrecy: Secrecy,
    form: ViewMut<'_, u8>,
) -> Result<(), Error> {
    let (k, row_len) = (form.rows(), shape.variables * shape.entry_len());
    // An odd number of vectors, so that the rows fall in different sets of the cache.
    let stride = scratch_len([row_len]) | mq_arch::MAX_LANES;
    secrecy.with_nested_scratch([k * stride], |[x_u]| {
        let mut x_u = ViewMut::new(k, stride, x_u)?.part(0..k, 0..row_len);
        u.add_product(points, x_u.reborrow())?;
        points.write_products(0, shape.entry_len(), x_u.as_view(), form)
    })
}

struct AddTransposed<'a> {
    from: &'a [u8],
    to: &'a mut [u8],
    stride: usize,
    entry_len: usize,
}

impl Kernel for AddTransposed<'_> {
    type Output = ();

    #[inline(always)]
    fn run<A: Arithmetic>(self, a: A) {
        let (Self { from, to, stride, entry_len }, simd) = (self, a.simd());
        for (j, row) in from.chunks(stride).enumerate() {
            for start in (0..entry_len).step_by(A::Simd::LANES) {
                let valid = first_lanes(simd, entry_len - start);
                for (c, sums) in to.chunks_exact_mut(stride).enumerate() {
                    let part = simd.and(load_padded(simd, &row[c * entry_len + start..]), valid);
                    add_truncated(a, part, &mut sums[j * entry_len + start..]);
                }
            }
        }
    }
}

macro_rules! debug_without_fields {
    ($($name:ident),*) => {$(
        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
debug_without_fields!(Gram, Public, Secret);
