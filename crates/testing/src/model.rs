//! The plain reference model: one element a byte, schoolbook loops, and no thought for speed or
//! secrecy. It shares no arithmetic with the crates that it tests.

pub mod big_field;
pub mod bytes;
pub mod layered;
pub mod linear;
pub mod mayo;
pub mod quad;
pub mod tower;
pub mod uov;

/// A list of rows.
pub type Matrix = Vec<Vec<u8>>;

/// GF(2)\[x\] modulo `polynomial`, of degree 1, 2, 4 or 8.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Field {
    /// Bit i is the coefficient of xⁱ.
    pub polynomial: u16,
}

/// x⁴ + x + 1.
pub const GF16: Field = Field { polynomial: 0x13 };
/// x⁸ + x⁴ + x³ + x + 1.
pub const GF256: Field = Field { polynomial: 0x11b };

impl Field {
    /// The bits in an element.
    pub fn bits(self) -> usize {
        self.polynomial.ilog2() as usize
    }

    /// The product of the polynomials, and its remainder.
    pub fn mul(self, a: u8, b: u8) -> u8 {
        let bits = self.bits();
        let mut product =
            (0..bits).fold(0, |sum, i| sum ^ ((u16::from(a) << i) * u16::from(b >> i & 1)));
        for i in (0..bits).rev() {
            product ^= (self.polynomial << i) * (product >> (bits + i) & 1);
        }
        product as u8
    }

    /// The inverse, by search.
    pub fn invert(self, a: u8) -> Option<u8> {
        (0..=u8::MAX >> (8 - self.bits())).find(|&b| self.mul(a, b) == 1)
    }

    /// The bytes in a packed vector.
    pub fn byte_len(self, elements: usize) -> usize {
        (elements * self.bits()).div_ceil(8)
    }

    /// Packs from the least significant bit up.
    pub fn pack(self, vector: &[u8]) -> Vec<u8> {
        let byte = |elements: &[u8]| {
            elements.iter().enumerate().map(|(i, e)| e << (i * self.bits())).sum::<u8>()
        };
        vector.chunks(8 / self.bits()).map(byte).collect()
    }

    /// The first `len` elements of a packed vector.
    pub fn unpack(self, bytes: &[u8], len: usize) -> Vec<u8> {
        let bits = self.bits();
        (0..len).map(|i| bytes[i * bits / 8] >> (i * bits % 8) & (u8::MAX >> (8 - bits))).collect()
    }

    /// Unpacks vectors of `len` elements that lie end to end.
    pub fn unpack_rows(self, bytes: &[u8], len: usize) -> Matrix {
        bytes.chunks(self.byte_len(len)).map(|row| self.unpack(row, len)).collect()
    }

    /// `factor` times each element.
    pub fn scale(self, vector: &[u8], factor: u8) -> Vec<u8> {
        vector.iter().map(|&element| self.mul(element, factor)).collect()
    }

    /// Σ aᵢ·bᵢ.
    pub fn dot(self, a: &[u8], b: &[u8]) -> u8 {
        assert_eq!(a.len(), b.len());
        a.iter().zip(b).fold(0, |sum, (&a, &b)| sum ^ self.mul(a, b))
    }

    /// A·x.
    pub fn apply(self, a: &Matrix, x: &[u8]) -> Vec<u8> {
        a.iter().map(|row| self.dot(row, x)).collect()
    }

    /// A·B.
    pub fn product(self, a: &Matrix, b: &Matrix) -> Matrix {
        let columns = transpose(b);
        a.iter().map(|row| self.apply(&columns, row)).collect()
    }

    /// xᵀ·A·y.
    pub fn form(self, x: &[u8], a: &Matrix, y: &[u8]) -> u8 {
        self.dot(x, &self.apply(a, y))
    }

    /// The x with A·x = b, if the square matrix A has an inverse.
    pub fn solve(self, a: &Matrix, b: &[u8]) -> Option<Vec<u8>> {
        self.solve_wide(a, b).map(|(x, _)| x)
    }

    /// If the rows of A are independent: the x with A·x = b that is 0 at each column that depends on those
    /// before it, and those columns.
    pub fn solve_wide(self, a: &Matrix, b: &[u8]) -> Option<(Vec<u8>, Vec<usize>)> {
        let (m, n) = (b.len(), a[0].len());
        let mut rows: Matrix = a.iter().zip(b).map(|(row, b)| [row, &[*b][..]].concat()).collect();
        let (mut pivots, mut free) = (Vec::new(), Vec::new());
        for c in 0..n {
            let top = pivots.len();
            let Some(pivot) = (top..m).find(|&r| rows[r][c] != 0) else {
                free.push(c);
                continue;
            };
            rows.swap(top, pivot);
            rows[top] = self.scale(&rows[top], self.invert(rows[top][c])?);
            for r in (0..m).filter(|&r| r != top) {
                rows[r] = add(&rows[r], &self.scale(&rows[top], rows[r][c]));
            }
            pivots.push(c);
        }
        let unknown = |c| pivots.iter().position(|&pivot| pivot == c).map_or(0, |r| rows[r][n]);
        (pivots.len() == m).then(|| ((0..n).map(unknown).collect(), free))
    }

    /// Reads `count` matrices that are stored by position: for each of `positions`, the packed
    /// vector of their elements there.
    pub fn unpack_batch(self, bytes: &[u8], count: usize, positions: Positions) -> Vec<Matrix> {
        let mut batch = vec![vec![vec![0; positions.columns]; positions.rows]; count];
        let entries = self.unpack_rows(bytes, count);
        assert_eq!(entries.len(), positions.iter().count());
        for ((i, j), entry) in positions.iter().zip(entries) {
            batch.iter_mut().zip(entry).for_each(|(matrix, element)| matrix[i][j] = element);
        }
        batch
    }

    /// The inverse of [`unpack_batch`](Self::unpack_batch).
    pub fn pack_batch(self, batch: &[Matrix], positions: Positions) -> Vec<u8> {
        let entry = |(i, j): (usize, usize)| {
            self.pack(&batch.iter().map(|matrix| matrix[i][j]).collect::<Vec<u8>>())
        };
        positions.iter().flat_map(entry).collect()
    }
}

/// The positions of a matrix that are stored.
#[derive(Clone, Copy, Debug)]
pub struct Positions {
    rows: usize,
    columns: usize,
    triangular: bool,
}

impl Positions {
    /// All of a matrix.
    pub fn rectangle(rows: usize, columns: usize) -> Self {
        Self { rows, columns, triangular: false }
    }

    /// The upper triangle of a square one.
    pub fn triangle(side: usize) -> Self {
        Self { rows: side, columns: side, triangular: true }
    }

    /// Row after row.
    pub fn iter(self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.rows).flat_map(move |i| {
            (if self.triangular { i } else { 0 }..self.columns).map(move |j| (i, j))
        })
    }
}

/// a + b.
pub fn add(a: &[u8], b: &[u8]) -> Vec<u8> {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}

/// A + B.
pub fn sum(a: &Matrix, b: &Matrix) -> Matrix {
    a.iter().zip(b).map(|(a, b)| add(a, b)).collect()
}

/// Aᵀ.
pub fn transpose(a: &Matrix) -> Matrix {
    (0..a[0].len()).map(|j| a.iter().map(|row| row[j]).collect()).collect()
}

/// The upper-triangular matrix of the same quadratic form as A.
pub fn upper(a: &Matrix) -> Matrix {
    let mut folded = vec![vec![0; a.len()]; a.len()];
    for (i, j) in Positions::rectangle(a.len(), a.len()).iter() {
        folded[i.min(j)][i.max(j)] ^= a[i][j];
    }
    folded
}
