//! Quintet's C library. `include/quintet.h` is its reference, and is generated from `status`, `math` and `api`.
//!
//! `boundary` turns C's pointers and handles into safe values, and holds every `unsafe` block. `objects` are what the
//! handles stand for. `api` has the functions and structs that C sees, under their C names.

#![allow(non_camel_case_types)]

// Exporting a function under a fixed name counts as unsafe.
#[allow(unsafe_code)]
pub mod api;
mod boundary;
pub mod math;
mod objects;
pub mod status;

// For the test of a panic, which no argument should cause.
#[doc(hidden)]
pub use boundary::calls::act;
