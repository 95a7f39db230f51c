//! Every kernel, with each heap block hard against an unmapped page: first at its end, and then at its start.
//!
//! Kernels are safe code, but a masked load or store takes a pointer that may lie outside its slice.

#![cfg(all(unix, not(miri)))]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

use mq_arch::{AesCtr, AlignedBytes};
use mq_eval::QuadraticSystem;
use mq_field::{Field, Gf2, Gf2e32, Gf16, Gf31, Gf128, LeftFactor, Matrix, Packing, View, ViewMut};
use mq_testing::differential::{self, FIELDS};
use mq_testing::model::linear;
use mq_testing::{Stream, on_every_backend, source};

/// A multiple of every page size.
const PAGE: usize = 1 << 16;

thread_local! {
    static AT_THE_END: Cell<bool> = const { Cell::new(true) };
}

struct Fenced;

#[global_allocator]
static ALLOCATOR: Fenced = Fenced;

/// The system's page size, and the bytes in the pages of a block.
fn pages(layout: Layout) -> (usize, usize) {
    // SAFETY: the call has no precondition.
    let page = usize::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }).unwrap_or(PAGE);
    (page, layout.size().next_multiple_of(page))
}

// SAFETY: each block is a mapping of its own, and no type here is aligned to more than a page.
unsafe impl GlobalAlloc for Fenced {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let ((page, len), flags) = (pages(layout), libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        let offset = if AT_THE_END.get() {
            (len - layout.size()) / layout.align() * layout.align()
        } else {
            0
        };
        // SAFETY: only the new mapping is touched.
        unsafe {
            let mapping =
                libc::mmap(std::ptr::null_mut(), len + 2 * page, libc::PROT_NONE, flags, -1, 0);
            if mapping == libc::MAP_FAILED
                || libc::mprotect(mapping.add(page), len, libc::PROT_READ | libc::PROT_WRITE) != 0
            {
                return std::ptr::null_mut();
            }
            mapping.add(page + offset).cast()
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (page, len) = pages(layout);
        // SAFETY: this is the mapping that `alloc` made for the block.
        unsafe { libc::munmap(block.sub(block.addr() % page + page).cast(), len + 2 * page) };
    }
}

/// Runs `check` on lengths around the vectors' widths, against both fences.
fn fenced(check: impl Fn(usize)) {
    for at_the_end in [true, false] {
        AT_THE_END.set(at_the_end);
        [1, 7, 17, 33, 65].into_iter().for_each(&check);
    }
}

#[test]
fn a_read_past_a_block_is_caught() {
    let block = std::hint::black_box(Box::new([1u8; 33]));
    // SAFETY: the system checks the address, and reports one that is unmapped.
    let can_read = |address: *const u8| unsafe {
        let mut ends = [0; 2];
        libc::pipe(ends.as_mut_ptr()) == 0 && libc::write(ends[1], address.cast(), 1) == 1
    };
    assert_eq!([32, 33].map(|place| can_read(block.as_ptr().wrapping_add(place))), [true, false]);
}

#[test]
fn packed_systems_trapdoors_and_solvers() {
    fenced(|len| {
        for pair in &FIELDS[..3] {
            differential::system(*pair, 5, len, 3, 9, &mut source(1));
            differential::oil_and_vinegar(*pair, 3, 2, len, &mut source(2));
            let n = len.min(33);
            _ = differential::solver(*pair, n, &source(3)((n + 1) * pair.1.byte_len(n)));
        }
    });
}

#[test]
fn typed_products_and_systems() {
    fn check<F: Field>(len: usize) {
        let rng = &mut Stream::new(4);
        let (a, b, coefficients): (Matrix<F>, _, _) =
            (rng.matrix(5, 9), rng.matrix(9, len), rng.matrix(55, len));
        let values = Vec::from_iter((0..5).flat_map(|i| linear::evaluate(&coefficients, a.row(i))));
        on_every_backend(|| {
            assert_eq!(a.product(&b).unwrap(), linear::product(&a, &b));
            let system =
                QuadraticSystem::from_coefficients(9, len, coefficients.elements()).unwrap();
            let mut found = vec![F::ZERO; 5 * len];
            system.evaluate_batch(a.elements(), &mut found).unwrap();
            assert_eq!(found, values);
            assert_eq!(system.evaluate(a.row(0)).unwrap(), values[..len]);
        });
    }
    [check::<Gf2>, check::<Gf31>, check::<Gf128>, check::<Gf2e32>].into_iter().for_each(fenced);
}

#[test]
fn left_factors_and_aes() {
    fenced(|len| {
        let (packing, mut draw) = (Packing::of::<Gf16>(), source(5));
        let (rows, right, mut results) = (draw(3 * 5), draw(9 * len), Vec::new());
        on_every_backend(|| {
            let mut room = AlignedBytes::zeroed(LeftFactor::room(packing, 3, 9));
            let mut left = LeftFactor::new(packing, 9, &rows, &mut room).unwrap();
            let [mut added, mut written, mut stream] = [(); 3].map(|()| vec![0; 3 * len]);
            let (b, sum) =
                (View::new(9, len, &right).unwrap(), ViewMut::new(3, len, &mut added).unwrap());
            left.add_product(0, b, sum).unwrap();
            left.write_products(0, len, View::of_row(&right), ViewMut::of_row(&mut written))
                .unwrap();
            assert_eq!(added, written);
            AesCtr::with(&[1; 16], &[2; 16], |mut aes| aes.fill(61, &mut stream));
            results.push((added, stream));
        });
        assert!(results.iter().all(|result| *result == results[0]));
    });
}
