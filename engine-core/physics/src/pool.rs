//! Lists whose memory each thread keeps from one use to the next, so that a steady step allocates nothing.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};
use std::thread::LocalKey;

/// A list with room for more than this is freed, so that one long cast does not hold its memory for ever.
const MAX_KEPT: usize = 1 << 16;

/// The empty lists that a thread has to spare.
pub(crate) type Pool<T> = RefCell<Vec<Vec<T>>>;

/// A list that goes back to its pool when it is dropped.
pub(crate) struct Pooled<T: 'static> {
    items: Vec<T>,
    pool: &'static LocalKey<Pool<T>>,
}

impl<T> Pooled<T> {
    pub fn new(pool: &'static LocalKey<Pool<T>>) -> Self {
        let spare = pool.try_with(|pool| pool.borrow_mut().pop());
        Self { items: spare.ok().flatten().unwrap_or_default(), pool }
    }
}

impl<T> Deref for Pooled<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Pooled<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T> Drop for Pooled<T> {
    fn drop(&mut self) {
        if self.items.capacity() <= MAX_KEPT {
            self.items.clear();
            _ = self.pool.try_with(|pool| pool.borrow_mut().push(std::mem::take(&mut self.items)));
        }
    }
}
