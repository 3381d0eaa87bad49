//! What only Quintet's tools need: transactions, history, safe saving, projects and import.
//!
//! The layers, each of which uses only those before it: `paths`, `edit`, `versions`, `glyphs`, `kinds`, `project`,
//! `outputs` and `document`, and then `bakes`, `font`, `prefab`, `presets`, `maps`, `import` and `export`.

pub mod bakes;
mod document;
mod edit;
pub mod export;
pub mod font;
pub mod footfalls;
mod gltf_links;
mod glyphs;
pub mod import;
mod kinds;
pub mod maps;
pub mod outputs;
mod paths;
pub mod prefab;
pub mod presets;
pub mod project;
mod ron_editing;
pub mod search;
mod versions;

pub use document::{FileChange, Generated, History, OpenDocument, SaveError, SaveJob, Saved, recovery};
pub use edit::{EditError, Selection, Transaction, order, tree};
pub use outputs::picture;
pub use project::rename;
pub use versions::{diff, git, merge};
