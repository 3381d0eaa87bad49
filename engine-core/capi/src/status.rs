//! Errors
//!
//! A function that can fail returns a quintet_status, and leaves a message for quintet_last_error. It then sets its
//! outputs to zero. An empty answer, such as a ray that meets nothing, is not a failure.

/// How a call ended.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum quintet_status {
    QUINTET_OK = 0,
    /// A handle is QUINTET_NONE, of another kind or of another game, or what it stood for is gone.
    QUINTET_BAD_HANDLE = 1,
    /// A pointer is NULL, a text is not UTF-8, a number is not finite or out of range, or the call does not suit its
    /// entity.
    QUINTET_BAD_ARGUMENT = 2,
    /// There is no asset, component, field or parameter of that name.
    QUINTET_NOT_FOUND = 3,
    /// A file cannot be read or used. The message names it.
    QUINTET_BAD_FILE = 4,
    /// The buffer holds only the start of the answer. The count says how much there is.
    QUINTET_SHORT_BUFFER = 5,
    /// Another call is using the object. This one has done nothing.
    QUINTET_BUSY = 6,
    /// The library cannot serve a program that was compiled with this header.
    QUINTET_WRONG_VERSION = 7,
    /// Too many objects of one kind exist.
    QUINTET_OVER_LIMIT = 8,
    /// A bug in the library. Release the object that the call was made on, and please report the message.
    QUINTET_INTERNAL_ERROR = 9,
}
