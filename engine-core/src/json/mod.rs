//! Values as JSON, in the form that exports and builds have, and back again.
//!
//! | A field of | Is |
//! |---|---|
//! | An asset | Its path from the project's root, perhaps with `#` and a part; or `null` |
//! | A record | Its id, or `null` |
//! | An enum | `"Sun"`, or with fields `{ "Point": { "range": 10.0 } }` |
//! | A vector; flags | An array of numbers; of names |

mod misfit;
mod read;
mod undeclared;
mod write;

pub use misfit::Misfit;
pub use read::{patch, read};
pub(crate) use undeclared::patch_undeclared;
pub use write::{component, components, number, numbers, record, records, write, write_unknown};
