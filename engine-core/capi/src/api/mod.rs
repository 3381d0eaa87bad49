//! The functions and structs that C sees.
//!
//! Each file is a section of the header, in the order that `tests/c_library/header.rs` lists. Its documentation, and
//! that of its public items, is written for C and goes there as it is.

pub mod basics;
pub mod drawing;
pub mod level;
pub mod playing;
pub mod space;
