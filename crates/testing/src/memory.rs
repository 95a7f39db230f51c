//! Looking for secrets in freed blocks and in dead stack frames.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

/// The first bytes of four secrets.
pub type Secrets = [[u8; 16]; 4];

thread_local! {
    /// The blocks that this thread has asked of the [`Inspector`].
    pub static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    /// The bytes that this thread has been given, less those that it has freed.
    pub static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    /// On the heap, or each later `dealloc` would copy them to the stack, where another test looks for them.
    static WATCHED: Cell<Option<&'static Secrets>> = const { Cell::new(None) };
    static FREED: Cell<[bool; 4]> = const { Cell::new([false; 4]) };
}

fn search(memory: &[u8], secrets: &Secrets) -> [bool; 4] {
    secrets.map(|secret| memory.windows(16).any(|window| window == secret))
}

/// A global allocator that counts each thread's allocations, and searches the blocks that it frees.
#[derive(Debug)]
pub struct Inspector;

// SAFETY: the system allocator does the work.
unsafe impl GlobalAlloc for Inspector {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promise about `layout`. The block is zeroed so that it can be read.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size() as isize);
        if let Some(secrets) = WATCHED.get() {
            // SAFETY: the block is still allocated.
            let found =
                search(unsafe { std::slice::from_raw_parts(block, layout.size()) }, secrets);
            FREED.set(std::array::from_fn(|i| FREED.get()[i] || found[i]));
        }
        // SAFETY: the caller's promise about `block`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Requires that `operation` frees none of `secrets`, and that the [`Inspector`] would have seen them.
pub fn assert_none_freed(secrets: &Secrets, operation: &dyn Fn()) {
    let freed_by = |operation: &dyn Fn()| {
        WATCHED.set(Some(Box::leak(Box::new(*secrets))));
        operation();
        WATCHED.set(None);
        FREED.take()
    };
    assert_eq!(freed_by(operation), [false; 4]);
    assert_eq!(
        freed_by(&|| drop(black_box(secrets.concat()))),
        [true; 4],
        "the planted leak must be found"
    );
}

/// The stack that is searched.
const DEPTH: usize = 1 << 16;

/// What it holds before an operation.
const PAINT: u8 = 0xa5;

/// What `operation` leaves on a fresh stack, from the deepest byte up to the frame that calls it.
#[inline(never)]
fn dead_stack_after(operation: &dyn Fn()) -> Vec<u8> {
    /// Returns the address of the deepest byte.
    #[inline(never)]
    fn paint() -> usize {
        black_box(&mut [PAINT; DEPTH]).as_ptr().expose_provenance()
    }
    /// Runs `operation` out of reach of the frames that read the stack afterwards.
    #[inline(never)]
    fn deeper(operation: &dyn Fn()) -> usize {
        let (padding, bottom) = (black_box([0u8; 4096]), paint());
        operation();
        black_box(&padding);
        bottom
    }
    let mut copy = vec![0; DEPTH];
    let bottom = deeper(operation);
    for (height, byte) in copy.iter_mut().enumerate() {
        // SAFETY: this thread's stack is mapped that far, as `paint` has just written to it. The
        // language says nothing of dead frames, and so the tests check that they see a planted leak.
        *byte = unsafe { std::ptr::with_exposed_provenance::<u8>(bottom + height).read_volatile() };
    }
    copy
}

/// The bytes of stack that `operation` takes, to within a few words.
pub fn stack_depth(operation: &dyn Fn()) -> usize {
    let depth =
        |operation| dead_stack_after(operation).iter().skip_while(|&&byte| byte == PAINT).count();
    assert!(depth(&|| _ = black_box(&mut [1u8; 3000])) >= 2900, "a planted frame must be seen");
    depth(operation)
}

/// Requires that `operation` leaves none of `secrets` on the stack, and that they would have been seen.
pub fn assert_none_on_the_stack(secrets: &Secrets, operation: &dyn Fn()) {
    assert_eq!(search(&dead_stack_after(operation), secrets), [false; 4]);
    let planted = dead_stack_after(&|| _ = black_box(&mut secrets.clone()));
    assert_eq!(search(&planted, secrets), [true; 4], "the planted leak must be found");
}

/// Runs `work` with `backend` on a thread of 64 KiB. An overflow aborts the process.
pub fn on_a_small_stack(backend: mq_arch::Backend, work: impl FnOnce() + Send) {
    let builder = std::thread::Builder::new().name(backend.to_string()).stack_size(64 * 1024);
    std::thread::scope(|scope| {
        builder.spawn_scoped(scope, || backend.scope(work)).unwrap().join().unwrap()
    });
}
