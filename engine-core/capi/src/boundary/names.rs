//! The names in assets as C strings, which last as long as the process.

use std::ffi::{CString, c_char};
use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxBuildHasher, FxHashMap};

static NAMES: RwLock<FxHashMap<Box<str>, CString>> = RwLock::new(FxHashMap::with_hasher(FxBuildHasher));

/// A NUL would end it early, and so is replaced.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// It allocates only the first time that it meets a name. Never give it text that a game can make up as it runs.
pub fn interned(name: &str) -> *const c_char {
    if let Some(known) = NAMES.read().unwrap_or_else(PoisonError::into_inner).get(name) {
        return known.as_ptr();
    }
    let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
    names.entry(name.into()).or_insert_with(|| c_string(name)).as_ptr()
}
