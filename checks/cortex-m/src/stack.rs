//! How deep the stack goes.

const PAINT: u32 = 0xa5a5_a5a5;

/// The result of `work`, and the bytes of stack that it took. Panics if it left none unused.
#[inline(never)]
pub fn measure<T>(work: impl FnOnce() -> T) -> (T, usize) {
    #[inline(never)]
    fn call<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let (bottom, top) = (cortex_m_rt::heap_start(), cortex_m::register::msp::read() as usize);
    let words = (top - bottom.addr()) / 4;
    for i in 0..words {
        // SAFETY: the word lies between the statics and the stack pointer, where nothing lives.
        unsafe { bottom.add(i).write_volatile(PAINT) };
    }
    let (result, mut unused) = (call(work), 0);
    // SAFETY: the same.
    while unused < words && unsafe { bottom.add(unused).read_volatile() } == PAINT {
        unused += 1;
    }
    assert!(unused > 0, "the stack ran into the statics");
    (result, 4 * (words - unused))
}
