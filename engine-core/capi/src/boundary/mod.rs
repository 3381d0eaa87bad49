//! Turns what C passes into safe values, and results into what C expects.

pub mod calls;
pub mod checks;
pub mod failure;
pub mod handle;
pub mod names;
#[allow(unsafe_code)]
pub mod pointers;
#[allow(unsafe_code)]
pub mod reader;
#[allow(unsafe_code)]
pub mod table;
