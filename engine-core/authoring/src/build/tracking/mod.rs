//! Knowing what has changed since the last build.
//!
//! No asset kind says what it depends on. A job reads through a [`Trace`], which notes each question that it asks of the
//! disk or the catalog. The job's files hold for as long as every one of those has the same answer.

mod hashes;
mod sources;
mod trace;

pub use self::hashes::{FileHashes, KnownHashes};
pub use self::sources::{Answers, SourceFiles};
pub use self::trace::Trace;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hash of a value's debug form, which only one version of the program has to agree with.
pub fn hash_of_debug(value: impl std::fmt::Debug) -> u64 {
    engine_core::text::content_hash(format!("{value:?}").as_bytes())
}
