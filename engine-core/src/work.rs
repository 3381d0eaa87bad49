//! Counts how many records and objects this thread has looked at, so that tests can hold a cost without a clock.
//! It counts only in debug builds.

use std::cell::Cell;

thread_local!(static DONE: Cell<usize> = const { Cell::new(0) });

/// Adds to this thread's count.
#[inline]
pub fn count(amount: usize) {
    if cfg!(debug_assertions) {
        DONE.set(DONE.get().wrapping_add(amount));
    }
}

/// This thread's count so far.
pub fn done() -> usize {
    DONE.get()
}
