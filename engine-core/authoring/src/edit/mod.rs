//! Changing a document's records: transactions, and the edits that every editor makes with them.

pub mod moved;
pub mod order;
pub mod overrides;
mod selection;
mod transaction;
pub mod tree;

pub use selection::Selection;
pub(crate) use transaction::Originals;
pub use transaction::{EditError, Transaction};
