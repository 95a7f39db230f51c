//! A small affine map, stored for one product with a vector.

use mq_arch::AlignedBytes;
use mq_field::{MAX_SHORT, Matrix, Packing, add_short_combination};
use zeroize::Zeroizing;

use crate::Element;

/// A column is padded to a multiple of this, so that no load of it is partial.
const UNIT: usize = 32;

/// The rows that are summed at once.
const BAND: usize = 128;

/// x ↦ A·x + b, for a square A. It is wiped on drop.
#[derive(Clone)]
pub(crate) struct Columns {
    /// For each band of rows: each column of A and then b, padded. An element alone in its byte is a
    /// packed vector whose other elements are zero, so the kernels multiply it as it is.
    storage: Zeroizing<AlignedBytes>,
}

impl Columns {
    /// The rows of `columns` are those of Aᵀ.
    pub(crate) fn new<F: Element>(columns: &Matrix<F>, offset: &[F]) -> Self {
        let side = offset.len();
        let mut storage =
            Zeroizing::new(AlignedBytes::zeroed((side + 1) * side.next_multiple_of(UNIT)));
        for (band, room) in storage.chunks_mut((side + 1) * BAND).enumerate() {
            let places = room.chunks_exact_mut(room.len() / (side + 1));
            for (column, place) in columns.elements().chunks(side).chain([offset]).zip(places) {
                let part = bytemuck::cast_slice(&column[band * BAND..side.min((band + 1) * BAND)]);
                place[..part.len()].copy_from_slice(part);
            }
        }
        Self { storage }
    }

    /// The field and the lengths must fit. This wipes nothing, as a trapdoor wipes the stack on which it runs.
    #[inline]
    pub(crate) fn apply<F: Element>(&self, x: &[F], image: &mut [F]) {
        let (x, mut rest, mut room) =
            (bytemuck::cast_slice::<F, u8>(x), &self.storage[..], [0; BAND]);
        for part in image.chunks_mut(BAND) {
            let sum = &mut room[..part.len().next_multiple_of(UNIT)];
            let (columns, offset);
            (columns, rest) = rest.split_at(x.len() * sum.len());
            (offset, rest) = rest.split_at(sum.len());
            sum.copy_from_slice(offset);
            for (block, x) in x.chunks(MAX_SHORT).enumerate() {
                let columns = &columns[block * MAX_SHORT * sum.len()..][..x.len() * sum.len()];
                add_short_combination(Packing::of::<F>(), x, columns, sum)
                    .expect("the lengths fit");
            }
            part.copy_from_slice(bytemuck::cast_slice(&sum[..part.len()]));
        }
    }
}
