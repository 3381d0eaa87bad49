//! Pointers from C. Only a C caller can make these, and the header's rules are what it promises about them: each is
//! NULL, or points at as much as its function says, for as long as the call lasts.

use std::ffi::{CStr, c_char};

use super::failure::{Failure, Outcome};

fn null(name: &str) -> Failure {
    Failure::bad_argument(format!("`{name}` is NULL"))
}

/// `const char *`, ending in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl Text {
    #[inline]
    pub fn read(&self, name: &str) -> Outcome<&str> {
        self.read_optional(name)?.ok_or_else(|| null(name))
    }

    #[inline]
    pub fn read_optional(&self, name: &str) -> Outcome<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it is not NULL, so the caller has promised a string that ends in a NUL.
        let text = unsafe { CStr::from_ptr(self.0) };
        text.to_str().map(Some).map_err(|_| Failure::bad_argument(format!("`{name}` is not UTF-8")))
    }
}

/// `const T *`, to one value or to an array.
#[repr(transparent)]
pub struct In<T>(*const T);

impl<T: Copy> In<T> {
    pub fn read(&self, name: &str) -> Outcome<T> {
        self.read_optional().ok_or_else(|| null(name))
    }

    pub fn read_optional(&self) -> Option<T> {
        // SAFETY: it is not NULL, so the caller has promised a value.
        (!self.0.is_null()).then(|| unsafe { self.0.read_unaligned() })
    }

    /// `count` must be the one that came with it.
    pub fn read_array(&self, count: usize, limit: usize, name: &str) -> Outcome<Vec<T>> {
        if count > limit {
            return Err(Failure::bad_argument(format!("`{name}` has {count} items, over the limit of {limit}")));
        }
        if self.0.is_null() && count > 0 {
            return Err(null(name));
        }
        // SAFETY: it is not NULL, so the caller has promised `count` values.
        Ok((0..count).map(|index| unsafe { self.0.add(index).read_unaligned() }).collect())
    }
}

/// `T *`, to room for one value or for an array. That need not be initialised, so it is never read.
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    #[inline]
    pub fn require(&self, name: &str) -> Outcome<()> {
        if self.0.is_null() { Err(null(name)) } else { Ok(()) }
    }

    /// It does nothing if it is NULL.
    #[inline]
    pub fn write(&self, value: T) {
        if !self.0.is_null() {
            // SAFETY: it is not NULL, so the caller has promised room for a value.
            unsafe { self.0.write_unaligned(value) }
        }
    }

    pub fn write_zeros(&self) {
        if !self.0.is_null() {
            // SAFETY: as in `write`.
            unsafe { self.0.cast::<u8>().write_bytes(0, size_of::<T>()) }
        }
    }

    /// `capacity` must be the one that came with it.
    #[inline]
    pub fn into_buffer(self, capacity: usize) -> Outcome<Buffer<T>> {
        if self.0.is_null() && capacity > 0 {
            return Err(Failure::bad_argument("the buffer is NULL, but its capacity is not 0"));
        }
        Ok(Buffer { start: self.0, capacity, count: 0 })
    }
}

/// The caller's array. It counts what does not fit too.
pub struct Buffer<T> {
    start: *mut T,
    capacity: usize,
    count: usize,
}

impl<T> Buffer<T> {
    #[inline]
    pub fn push(&mut self, item: T) {
        if self.count < self.capacity {
            // SAFETY: with a capacity it is not NULL, so the caller has promised room for that many.
            unsafe { self.start.add(self.count).write_unaligned(item) }
        }
        self.count += 1;
    }

    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        // A copy can stay in registers, where writes to the array cannot touch it.
        let mut own = Self { ..*self };
        for item in items {
            own.push(item);
        }
        self.count = own.count;
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Whether something was left out. A NULL buffer asks only for the count, and so is never short.
    pub fn is_short(&self) -> bool {
        self.count > self.capacity && !self.start.is_null()
    }
}
