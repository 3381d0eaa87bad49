//! What only Quintet's tools need: transactions, history, safe saving, projects and import.

pub mod diff;
pub mod export;
pub mod font;
pub mod footfalls;
pub mod git;
mod history;
pub mod import;
pub mod merge;
mod open_document;
pub mod order;
pub mod outputs;
pub mod picture;
pub mod prefab;
pub mod project;
pub mod recovery;
pub mod rename;
pub mod search;
mod selection;
mod transaction;
pub mod tree;

pub use history::{FileChange, History};
pub use open_document::{OpenDocument, SaveError, SaveJob, Saved};
pub use selection::Selection;
pub use transaction::{EditError, Transaction};
