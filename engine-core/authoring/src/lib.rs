//! What only Quintet's tools need: transactions, history, safe saving, projects and import.

pub mod font;
pub mod footfalls;
mod history;
pub mod import;
mod open_document;
pub mod order;
pub mod project;
pub mod safe_write;
pub mod search;
mod selection;
mod transaction;
pub mod tree;

pub use history::History;
pub use open_document::{OpenDocument, SaveError, SaveJob, Saved};
pub use selection::Selection;
pub use transaction::{EditError, Transaction};
