//! Working memory, on the stack and on the heap.

use mq_arch::{MAX_LANES, STACK_SCRATCH_LIMIT, ScratchTooLarge, with_scratch};

#[test]
fn buffers_are_zero_aligned_and_of_the_lengths_asked() {
    for len in (0..STACK_SCRATCH_LIMIT + 2000).step_by(61) {
        let lens = [len, 0, 65];
        let found = with_scratch(lens, |buffers| {
            Ok::<_, ScratchTooLarge>(buffers.map(|buffer| {
                assert_eq!(buffer.as_ptr().addr() % MAX_LANES, 0);
                assert!(buffer.iter().all(|&byte| byte == 0));
                buffer.fill(0xff);
                buffer.len()
            }))
        });
        assert_eq!(found, Ok(lens));
    }
}
