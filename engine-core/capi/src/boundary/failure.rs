//! Why a call failed, and the message that each thread keeps of its last failure.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use engine_core::Diagnostic;

use super::names::c_string;
use crate::status::quintet_status;
use crate::status::quintet_status::*;

pub type Outcome<T> = Result<T, Failure>;

/// It is boxed, so that a result stays small on the way that succeeds.
pub struct Failure(Box<(quintet_status, String)>);

thread_local!(static LAST_MESSAGE: RefCell<CString> = RefCell::default());

impl Failure {
    #[cold]
    pub fn new(status: quintet_status, message: impl Into<String>) -> Self {
        Self(Box::new((status, message.into())))
    }

    pub fn bad_argument(message: impl Into<String>) -> Self {
        Self::new(QUINTET_BAD_ARGUMENT, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(QUINTET_NOT_FOUND, message)
    }

    /// Keeps its message as this thread's last, after the name of the function that failed.
    #[cold]
    pub fn report(self, function: &str) -> quintet_status {
        let (status, message) = *self.0;
        // A call from a destructor may come after the thread's variables have gone.
        _ = LAST_MESSAGE.try_with(|last| last.replace(c_string(&format!("{function}: {message}"))));
        status
    }
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::new(QUINTET_BAD_FILE, problem.to_string())
    }
}

pub fn last_message() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
