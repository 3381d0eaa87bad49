//! The objects that C holds handles to. One atomic step both checks a handle and takes its object for a call.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::failure::{Failure, Outcome};
use super::handle::{Handle, Kind, MAX_OF_A_KIND};
use crate::status::quintet_status::QUINTET_BUSY;

const SLOTS_IN_CHUNK: usize = 1024;

/// Each has a cache line, so that threads which use neighbours do not slow each other.
#[repr(align(64))]
struct Slot<T> {
    /// The object's handle; that as [`Kind::Busy`] while a call has it; or 0 if there is none.
    key: AtomicU64,
    object: UnsafeCell<Option<Box<T>>>,
}

struct Vacancies {
    freed: Vec<usize>,
    never_used: usize,
}

/// Its slots never move and are never freed, so any handle can be looked up at any time.
pub struct Table<T> {
    kind: Kind,
    limit: usize,
    chunks: [OnceLock<Box<[Slot<T>]>>; MAX_OF_A_KIND / SLOTS_IN_CHUNK],
    vacancies: Mutex<Vacancies>,
}

// SAFETY: an object is reached only by the one thread that holds its key, as with a mutex.
unsafe impl<T: Send> Sync for Table<T> {}

/// A value that may go to another thread though it holds `Rc`s.
#[derive(Default)]
pub struct Whole<T>(pub T);

// SAFETY: every clone of each `Rc` in the scripts' engine lies within it, and it keeps nothing in a thread's variables.
unsafe impl Send for Whole<engine_core::script::Scripts> {}

/// The sole use of an object, until it is dropped.
pub struct Taken<'a, T> {
    slot: &'a Slot<T>,
    /// What the key becomes afterwards.
    handle: Handle,
}

impl<T> Table<T> {
    pub const fn new(kind: Kind, limit: usize) -> Self {
        let vacancies = Mutex::new(Vacancies { freed: Vec::new(), never_used: 0 });
        Self { kind, limit, chunks: [const { OnceLock::new() }; _], vacancies }
    }

    fn vacant_index(&self) -> Outcome<usize> {
        let mut vacancies = self.vacancies.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = vacancies.freed.pop() {
            return Ok(index);
        }
        if vacancies.never_used == self.limit {
            return Err(self.kind.over_limit(self.limit));
        }
        vacancies.never_used += 1;
        Ok(vacancies.never_used - 1)
    }

    pub fn insert(&self, make: impl FnOnce(Handle) -> T) -> Outcome<Handle> {
        let index = self.vacant_index()?;
        let handle = Handle::new(self.kind, 0, index);
        let empty = |_| Slot { key: AtomicU64::new(0), object: UnsafeCell::new(None) };
        let chunk = self.chunks[index / SLOTS_IN_CHUNK].get_or_init(|| (0..SLOTS_IN_CHUNK).map(empty).collect());
        let slot = &chunk[index % SLOTS_IN_CHUNK];
        // SAFETY: the index was vacant and is now ours, and nobody can take a slot whose key is 0.
        unsafe { *slot.object.get() = Some(Box::new(make(handle))) };
        slot.key.store(handle.0, Ordering::Release);
        Ok(handle)
    }

    #[inline]
    fn slot(&self, index: usize) -> Option<&Slot<T>> {
        self.chunks.get(index / SLOTS_IN_CHUNK)?.get()?.get(index % SLOTS_IN_CHUNK)
    }

    #[inline]
    pub fn take(&self, handle: u64) -> Outcome<Taken<'_, T>> {
        let handle = Handle(handle);
        let Some(slot) = self.slot(handle.index()).filter(|_| handle.is(self.kind)) else {
            return Err(handle.refusal(self.kind, handle.owner()));
        };
        let busy = handle.as_kind(Kind::Busy);
        match slot.key.compare_exchange(handle.0, busy.0, Ordering::Acquire, Ordering::Relaxed) {
            Ok(_) => Ok(Taken { slot, handle }),
            Err(key) if key == busy.0 => Err(self.busy()),
            Err(_) => Err(handle.refusal(self.kind, handle.owner())),
        }
    }

    #[cold]
    fn busy(&self) -> Failure {
        Failure::new(QUINTET_BUSY, format!("it was given {} that another call is using", self.kind.noun()))
    }

    /// The handle of what is at an index now, if anything is.
    #[inline]
    pub fn handle_at(&self, index: usize) -> Option<Handle> {
        let key = self.slot(index)?.key.load(Ordering::Relaxed);
        (key != 0).then(|| Handle(key).as_kind(self.kind))
    }

    pub fn remove(&self, handle: u64) -> Outcome<()> {
        let mut taken = self.take(handle)?;
        let object = taken.object_mut().take();
        taken.handle = Handle::NONE;
        drop(taken);
        self.vacancies.lock().unwrap_or_else(PoisonError::into_inner).freed.push(Handle(handle).index());
        drop(object);
        Ok(())
    }
}

impl<T> Taken<'_, T> {
    #[inline]
    fn object_mut(&mut self) -> &mut Option<Box<T>> {
        // SAFETY: the key stays busy until this is dropped, so nothing else reaches the object.
        unsafe { &mut *self.slot.object.get() }
    }
}

impl<T> Deref for Taken<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: as in `object_mut`.
        unsafe { &*self.slot.object.get() }.as_deref().expect("a slot with a key has an object")
    }
}

impl<T> DerefMut for Taken<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.object_mut().as_deref_mut().expect("a slot with a key has an object")
    }
}

impl<T> Drop for Taken<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.slot.key.store(self.handle.0, Ordering::Release);
    }
}
