//! The bilinear form of a system over GF(16) on a few points.

use core::fmt;
use core::ops::Range;

use mq_arch::{Arithmetic, Backend, Kernel, Secrecy, Simd, scratch_len, with_scratch};
use mq_field::kernels::{add_truncated, first_lanes, load_padded};
use mq_field::{Error, LeftFactor, View, ViewMut};

use super::Layer;
use super::fold::fold_row;
use super::passes::{GATHERED, Passes};
use crate::Generator;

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
///
/// It lives in the caller's *memory*, which is from [`with_scratch`](mq_arch::with_scratch). A stored system needs
/// [`stored_len`](Self::stored_len) bytes. A generated one uses all that it is given, and with less it takes P1
/// in more pieces. The sizes of MAYO want about 40 KiB.
pub struct Gram<'a> {
    layer: Layer,
    /// The k points, and then perhaps the columns of O.
    points: LeftFactor<'a>,
    k: usize,
    /// The table, whose rows are padded to whole vectors, and then all that is spare.
    memory: &'a mut [u8],
    stride: usize,
}

/// What a table of zeros is made for.
struct Plan {
    /// Those that each point has.
    variables: usize,
    k: usize,
    /// The entries for which each row has room.
    width: usize,
    /// The bytes in which coefficients are generated. A stored system needs none.
    buffer_len: usize,
    /// If one pass multiplies all points by all, the rows of intermediate products that it needs.
    products: Option<usize>,
}

impl<'a> Gram<'a> {
    /// The most rows in a table.
    pub const MAX_POINTS: usize = 256;

    /// The bytes of memory for `k` points of a stored system. If they are [`Secrecy::Secret`], they are
    /// those [of vinegar](Self::of_vinegar).
    pub fn stored_len(layer: Layer, k: usize, secrecy: Secrecy) -> usize {
        let (shape, o) = (layer.shape(), layer.oil().variables);
        let k = k.min(Self::MAX_POINTS);
        let [height, width, variables] = match secrecy {
            Secrecy::Public => [k, k, shape.variables],
            Secrecy::Secret => [k + o, k.max(o), shape.split],
        };
        let table = height * scratch_len([width * shape.entry_len()]);
        scratch_len([table, LeftFactor::room(shape.packing, height, variables)])
    }

    /// The table of `points`, which lie end to end. They are public, and nothing is wiped.
    ///
    /// # Errors
    ///
    /// If the field is not GF(16), a length does not match `layer`, or `memory` is too small.
    pub fn of_points(
        layer: Layer,
        system: Public<'_>,
        points: &'a [u8],
        memory: &'a mut [u8],
    ) -> Result<Self, Error> {
        let shape = layer.shape();
        let k = Error::count_items("the points", shape.point_len(), points)?;
        let buffer_len = buffer_len(layer, matches!(system, Public::Generated(..)), memory);
        // That is the table half-way through the oil terms, in rows of the real one.
        let products =
            Some(k.max(layer.oil().variables).pow(2).div_ceil(k.max(1)).max(GATHERED.start));
        let plan = Plan { variables: shape.variables, k, width: k, buffer_len, products };
        let mut gram = Self::zero(layer, points, plan, memory)?;
        let (points, mut g, memory) = gram.part(k, 0..k);
        match system {
            Public::Generated(mut generator, p3) => {
                let mut passes = Passes { layer, generator: &mut generator, memory, buffer_len };
                passes.write_oil_terms(points, p3, g.reborrow())?;
                passes.add_p1_terms(points, 0..k, 0, g)?;
            }
            #[cfg(feature = "alloc")]
            Public::Stored(system) => {
                write_form(shape, system.matrix()?, points, Secrecy::Public, g)?
            }
        }
        Ok(gram)
    }

    /// The table of some vinegar values. In `points`, those lie end to end and are followed by the columns
    /// of O. The stack is wiped, and `memory` is left to its lender.
    ///
    /// # Errors
    ///
    /// The same.
    pub fn of_vinegar(
        layer: Layer,
        system: Secret<'_>,
        points: &'a [u8],
        memory: &'a mut [u8],
    ) -> Result<Self, Error> {
        let (vinegar, o) = (layer.vinegar(), layer.oil().variables);
        let height = Error::count_items("the points", vinegar.point_len(), points)?;
        Error::check_range("the number of points", o + 1, Self::MAX_POINTS, height)?;
        let (k, is_generated) = (height - o, matches!(system, Secret::Generated(_)));
        let square_len = height * scratch_len([height * vinegar.entry_len()]);
        let is_square = is_generated && square_len <= SQUARE_LIMIT.min(memory.len() / 2);
        let width = if is_square { height } else { k.max(o) };
        let buffer_len = buffer_len(layer, is_generated, memory);

        let products = is_square.then_some(GATHERED.start);
        let plan = Plan { variables: vinegar.variables, k, width, buffer_len, products };
        let mut gram = Self::zero(layer, points, plan, memory)?;
        // With W for the vinegar values, the oil rows are Oᵀ·P1·Wᵀ + (W·P1·O + W·P2)ᵀ. The second term is
        // found first, beside G or in its place.
        match system {
            Secret::Generated(mut generator) if is_square => {
                wiping_stack(|| gram.tabulate_at_once(&mut generator, buffer_len))?
            }
            Secret::Generated(mut generator) => {
                wiping_stack(|| gram.tabulate_in_turn(&mut generator, buffer_len))?
            }
            #[cfg(feature = "alloc")]
            Secret::Stored(trapdoor) => {
                let ([p1, s], (points, second_term, _)) =
                    (trapdoor.matrices()?, gram.part(k, 0..o));
                s.add_product(points, second_term)?;
                gram.add_transposed(0)?;
                let (points, g, _) = gram.part(k, 0..k);
                write_form(vinegar, p1, points, Secrecy::Secret, g)?;
            }
        }
        Ok(gram)
    }

    /// One pass over P1 gives all points against all.
    fn tabulate_at_once(
        &mut self,
        generator: &mut Generator<'_>,
        buffer_len: usize,
    ) -> Result<(), Error> {
        let (layer, k, height) = (self.layer, self.k, self.points.height());
        let (points, all, memory) = self.part(height, 0..height);
        Passes { layer, generator, memory, buffer_len }.add_p1_terms(points, 0..height, k, all)?;
        self.add_transposed(k)
    }

    /// One pass gives P1·O, and another P1·Wᵀ.
    fn tabulate_in_turn(
        &mut self,
        generator: &mut Generator<'_>,
        buffer_len: usize,
    ) -> Result<(), Error> {
        let (layer, k, height) = (self.layer, self.k, self.points.height());
        let (points, second_term, memory) = self.part(k, 0..height - k);
        Passes { layer, generator, memory, buffer_len }.add_p1_terms(
            points,
            k..height,
            k,
            second_term,
        )?;
        // That pass has worked in the oil rows.
        self.memory[k * self.stride..height * self.stride].fill(0);
        self.add_transposed(0)?;
        self.memory[..k * self.stride].fill(0);
        let (points, all, memory) = self.part(height, 0..k);
        Passes { layer, generator, memory, buffer_len }.add_p1_terms(points, 0..k, 0, all)
    }

    fn zero(
        layer: Layer,
        points: &'a [u8],
        Plan { variables, k, width, buffer_len, products }: Plan,
        memory: &'a mut [u8],
    ) -> Result<Self, Error> {
        let (packing, entry_len) = (layer.shape().packing, layer.shape().entry_len());
        let height = points.len() / packing.byte_len(variables);
        Error::check_range("the number of points", 1, Self::MAX_POINTS, height)?;
        let stride = scratch_len([width * entry_len]);
        let (taken, room) =
            (height * stride + buffer_len, |columns| LeftFactor::room(packing, height, columns));
        // Points that are prepared whole serve on both sides of P1.
        let affordable = products
            .map_or(memory.len() / 10, |rows| memory.len().saturating_sub(taken + rows * stride));
        let room = if buffer_len == 0 || scratch_len([room(variables)]) <= affordable {
            room(variables)
        } else {
            // The passes gain more from memory than the points do. But the oil variables of a whole point
            // are needed all at once.
            let least = if variables > layer.0.split { layer.oil().variables + 7 } else { 1 };
            room(least.max(memory.len().saturating_sub(taken) / 16 / room(8) * 8).min(variables))
        };
        let room = scratch_len([room]);
        Error::check_range("the bytes of memory", room + taken, usize::MAX, memory.len())?;
        let (room, memory) = memory.split_at_mut(room);
        memory[..height * stride].fill(0);
        Ok(Gram {
            layer,
            points: LeftFactor::new(packing, variables, points, room)?,
            k,
            memory,
            stride,
        })
    }

    /// The points, those `entries` of the first `rows`, and all memory after those rows.
    fn part(
        &mut self,
        rows: usize,
        entries: Range<usize>,
    ) -> (&mut LeftFactor<'a>, ViewMut<'_, u8>, &mut [u8]) {
        let len = self.layer.shape().entry_len();
        let (table, spare) = self.memory.split_at_mut(rows * self.stride);
        let table = ViewMut::new(rows, self.stride, table).expect("it is that large");
        (&mut self.points, table.part(0..rows, entries.start * len..entries.end * len), spare)
    }

    /// Adds to the oil rows the transpose of the k × o entries from number `first` of the other rows on.
    fn add_transposed(&mut self, first: usize) -> Result<(), Error> {
        let table = &mut self.memory[..self.points.height() * self.stride];
        let (from, to) = table.split_at_mut(self.k * self.stride);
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
    /// [`Error::Scratch`], if the form fits neither the memory nor the stack, and there is no heap.
    pub fn add_linear_form(&mut self, generator: Generator<'_>) -> Result<(), Error> {
        let (layer, height) = (self.layer, self.points.height());
        let (points, column, spare) = self.part(height, 0..1);
        Passes::add_linear_form(layer, generator, points, column, spare)
    }

    /// G, and the spare memory. The spare bits of a table's entries are unspecified.
    pub fn rows(&mut self) -> (View<'_, u8>, &mut [u8]) {
        let (table, spare) = self.memory.split_at_mut(self.points.height() * self.stride);
        let table = View::at_start(self.k, self.stride, table).expect("it is that large");
        (table.part(0..self.k, 0..self.k * self.layer.shape().entry_len()), spare)
    }

    /// Gives up G. In its place `convert` gets zeros, as many as the oil rows have bytes; and then the oil rows
    /// and the spare memory. Returns what it has written, and all memory after that.
    ///
    /// # Errors
    ///
    /// Those of `convert`.
    pub fn recycle(
        self,
        convert: impl FnOnce(&mut [u8], View<'_, u8>, &mut [u8]) -> Result<(), Error>,
    ) -> Result<(&'a [u8], &'a mut [u8]), Error> {
        let (oil, len) = (self.points.height() - self.k, self.k * self.layer.shape().entry_len());
        let (g, rest) = self.memory.split_at_mut(self.k * self.stride);
        let (rows, spare) = rest.split_at_mut(oil * self.stride);
        g[..oil * len].fill(0);
        convert(
            &mut g[..oil * len],
            View::new(oil, self.stride, rows)?.part(0..oil, 0..len),
            spare,
        )?;
        let (written, rest) = self.memory.split_at_mut(scratch_len([oil * len]));
        Ok((&written[..oil * len], rest))
    }
}

impl Layer {
    /// Writes the P3 that hides `oil_space` among the P1 and P2 of `generator`, and stores neither. For a
    /// few oil variables over GF(16), that is faster than making a [`Trapdoor`](super::Trapdoor). `memory` is as
    /// in [`Gram::of_vinegar`].
    ///
    /// # Errors
    ///
    /// Those of [`Gram::of_points`].
    pub fn write_p3(
        self,
        oil_space: &[u8],
        mut generator: Generator<'_>,
        p3: &mut [u8],
        memory: &mut [u8],
    ) -> Result<(), Error> {
        Error::check_length("the oil space", self.oil_space_len(), oil_space)?;
        Error::check_length("P3", self.oil().byte_len(), p3)?;
        let (o, buffer_len) = (self.oil().variables, buffer_len(self, true, memory));
        let (variables, products) = (self.vinegar().variables, Some(GATHERED.start));
        let plan = Plan { variables, k: o, width: o, buffer_len, products };
        let mut gram = Gram::zero(self, oil_space, plan, memory)?;
        wiping_stack(|| {
            let (points, sum, memory) = gram.part(o, 0..o);
            let mut passes = Passes { layer: self, generator: &mut generator, memory, buffer_len };
            passes.add_p1_terms(points, 0..o, o, sum)?;
            (0..o).for_each(|index| fold_row(self.oil(), index, gram.rows().0.row(index), p3));
            Ok(())
        })?;
        self.0.packing.clear_spare_bits(self.0.equations, p3);
        Ok(())
    }
}

/// Generated coefficients get a quarter of the memory, or what one row needs.
fn buffer_len(layer: Layer, is_generated: bool, memory: &[u8]) -> usize {
    let quarter = scratch_len([memory.len() / 4]);
    if is_generated { Passes::buffer_len(layer, usize::MAX).max(quarter) } else { 0 }
}

/// A generator's own memory may lie between the caller's loan and the kernels.
fn wiping_stack(work: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    with_scratch([], |[]| work())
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
    secrecy.with_nested_scratch(&mut [], [k * stride], |[x_u]| {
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
