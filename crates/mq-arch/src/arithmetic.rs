//! The vector trait: field arithmetic on a register of elements.

pub(crate) mod gfni;
pub(crate) mod masks;
pub(crate) mod prime;
pub(crate) mod shuffle;
pub(crate) mod words;

use crate::Simd;

/// The register type of a back end.
pub type Vector<A> = <<A as Products>::Simd as Simd>::Vector;

/// One field on one back end. Every operation takes the same time for all field elements.
///
/// A sum of products goes in four steps, so that a kernel can share the work of each among many
/// products: [`prepare`](Self::prepare) the scalars, make an [`operand`](Self::operand) of each
/// vector, [`mul_add`](Self::mul_add), and [`reduce`](Self::reduce) once at the end.
pub trait Products: Copy {
    /// The byte operations of the back end.
    type Simd: Simd;
    /// A scalar in the form that multiplies fastest. Its alignment is at most 8.
    type Scalar: bytemuck::Pod;
    /// A vector in the form that is multiplied fastest.
    type Operand: Copy;
    /// A sum of products whose reduction is still to come.
    type Sum: Copy;

    /// The token for the byte operations.
    fn simd(self) -> Self::Simd;

    /// Calls `work`, an `#[inline(always)]` closure, in a stack frame of its own.
    ///
    /// An unoptimised build gives every inlined temporary its own stack slot. A kernel that picks
    /// one of several loops wraps each in this, and so needs the largest frame and not their sum.
    fn frame<T>(self, work: impl FnOnce() -> T) -> T;

    /// The sum of two vectors.
    fn add(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self>;

    /// Prepares the elements of a packed vector, eight at a time. Scalars past its end are unspecified.
    fn prepare(self, packed: &[u8], scalars: &mut [[Self::Scalar; 8]]);

    /// Readies a vector for any number of products.
    fn operand(self, vector: Vector<Self>) -> Self::Operand;

    /// The sum of no products.
    fn empty_sum(self) -> Self::Sum;

    /// Adds `scalar` times each packed element of `operand` to `sum`.
    fn mul_add(self, sum: &mut Self::Sum, operand: &Self::Operand, scalar: &Self::Scalar);

    /// Makes room in each of `sums` for `more` products, at most four. `terms` starts at 0, and counts
    /// those that they hold. A loop of more than four products must call this, for in a prime field a
    /// sum overflows.
    #[inline(always)]
    fn make_room(self, _sums: &mut [Self::Sum], _terms: &mut usize, _more: usize) {}

    /// The packed elements that `sum` stands for.
    fn reduce(self, sum: &Self::Sum) -> Vector<Self>;

    /// Whether a prepared scalar can be any linear map of a byte, as on all but the portable back end.
    const HAS_BIT_MATRICES: bool = false;

    /// The scalar that sends a byte to the one whose bit i is the parity of its AND with `rows[i]`.
    ///
    /// # Panics
    ///
    /// Unless [`HAS_BIT_MATRICES`](Self::HAS_BIT_MATRICES).
    #[inline(always)]
    fn bit_matrix(self, _rows: [u8; 8]) -> Self::Scalar {
        unreachable!("this arithmetic has no bit matrices")
    }

    /// Whether a [`block`](Self::block) does four products for the price of two: over GF(16), given
    /// bit matrices.
    #[inline(always)]
    fn has_blocks(self) -> bool {
        false
    }

    /// Makes one scalar of a 2 × 2 matrix over GF(16), given by rows. In other fields the result is
    /// unspecified, or a panic.
    #[inline(always)]
    fn block(self, _rows: [&[Self::Scalar; 2]; 2]) -> Self::Scalar {
        unreachable!("this arithmetic has no blocks")
    }

    /// Applies each block to the two elements in each byte of its operand, and adds all that to `sum`.
    #[inline(always)]
    fn add_block_products<const N: usize>(
        self,
        sum: &mut Self::Sum,
        terms: [(&Self::Operand, &Self::Scalar); N],
    ) {
        for (operand, block) in terms {
            self.mul_add(sum, operand, block);
        }
    }

    /// Whether it multiplies over GF(16) by looking up nibbles in [`tables`](Self::tables).
    const HAS_TABLES: bool = false;

    /// A table for each of the first eight columns of two packed rows. Entry n has n times the top element in
    /// its low nibble, and n times the bottom one in its high nibble. Those past a row's end are unspecified.
    ///
    /// # Panics
    ///
    /// Unless [`HAS_TABLES`](Self::HAS_TABLES).
    #[inline(always)]
    fn tables(self, _rows: [&[u8]; 2]) -> [[u8; 16]; 8] {
        unreachable!("this arithmetic has no tables")
    }

    /// `table`, repeated to fill a vector.
    ///
    /// # Panics
    ///
    /// The same.
    #[inline(always)]
    fn repeat_table(self, _table: &[u8; 16]) -> Vector<Self> {
        unreachable!("this arithmetic has no tables")
    }

    /// For each lane of `nibbles`, which is below 16, its entry in the table that has the same lanes.
    ///
    /// # Panics
    ///
    /// The same.
    #[inline(always)]
    fn look_up(self, _tables: Vector<Self>, _nibbles: Vector<Self>) -> Vector<Self> {
        unreachable!("this arithmetic has no tables")
    }

    /// The operands of [`Simd::transpose_nibbles`] of `vectors`.
    #[inline(always)]
    fn transposed_operands(self, vectors: [Vector<Self>; 2]) -> [Self::Operand; 2] {
        let [low, high] = self.simd().transpose_nibbles(vectors);
        [self.operand(low), self.operand(high)]
    }
}

/// The products of a field whose elements fit a lane, and what elimination needs besides.
///
/// Elimination multiplies by values that it has only just computed. These methods do that without
/// leaving the registers. They work on one element a lane, in a basis of the back end's choice in
/// which 0 and 1 keep their encodings.
pub trait Arithmetic: Products {
    /// A lane value in the form that multiplies fastest.
    type Factor: Copy;

    /// Converts one element a lane to the back end's basis.
    #[inline(always)]
    fn enter_lanes(self, elements: Vector<Self>) -> Vector<Self> {
        elements
    }

    /// Undoes [`enter_lanes`](Self::enter_lanes).
    #[inline(always)]
    fn leave_lanes(self, lanes: Vector<Self>) -> Vector<Self> {
        lanes
    }

    /// The difference, lane by lane. The default is that of characteristic 2.
    #[inline(always)]
    fn sub_lanes(self, a: Vector<Self>, b: Vector<Self>) -> Vector<Self> {
        self.add(a, b)
    }

    /// Readies the value that fills `splat` for any number of products.
    fn factor(self, splat: Vector<Self>) -> Self::Factor;

    /// Multiplies each lane of `operand` by `factor`.
    fn scale_lanes(self, operand: &Self::Operand, factor: &Self::Factor) -> Vector<Self>;

    /// The inverse of the value that fills `splat`, in every lane. The result for 0 is unspecified.
    fn invert_lanes(self, splat: Vector<Self>) -> Vector<Self>;
}

/// A bulk operation, written once for all fields and back ends. See [`Backend::run`](crate::Backend::run).
pub trait Kernel {
    /// What the operation returns.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`: see [the inlining rule](crate#the-inlining-rule).
    fn run<A: Arithmetic>(self, arithmetic: A) -> Self::Output;
}

/// A [`Kernel`] that needs only products, and so can run over wider fields too.
pub trait ProductKernel {
    /// Does the work. Mark it `#[inline(always)]`.
    fn run_products<A: Products>(self, products: A);
}

/// Runs `kernel` with the instructions of `arithmetic` enabled.
#[inline]
pub(crate) fn run<A: Arithmetic, K: Kernel>(arithmetic: A, kernel: K) -> K::Output {
    arithmetic.frame(
        #[inline(always)]
        move || kernel.run(arithmetic),
    )
}

/// The entry, among the first 128 of `table`, whose number fills `splat`. All of them are read.
#[inline(always)]
fn look_up<S: Simd>(simd: S, table: &[u8], splat: S::Vector) -> S::Vector {
    #[inline(always)]
    fn among<S: Simd, const N: usize>(simd: S, table: &[u8], splat: S::Vector) -> S::Vector {
        let mut parts = [splat; N];
        for (i, part) in parts.iter_mut().enumerate() {
            *part = simd.load(&table[i * S::LANES..]);
        }
        simd.broadcast_lane(&parts, splat)
    }
    if const { S::LANES == 64 } {
        among::<S, 2>(simd, table, splat)
    } else if const { S::LANES == 32 } {
        among::<S, 4>(simd, table, splat)
    } else {
        among::<S, 8>(simd, table, splat)
    }
}
