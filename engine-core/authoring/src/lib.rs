//! What only Quintet's tools need: transactions, history, safe saving, projects and import.
//!
//! The layers, each of which uses only those before it: `paths`, `edit`, `versions`, `strings`, `glyphs`, `kinds`, `project`,
//! `outputs` and `document`, and then `bakes`, `font`, `prefab`, `presets`, `maps`, `import`, `export` and `build`.

pub mod bakes;
pub mod build;
pub mod codegen;
mod document;
mod edit;
pub mod export;
pub mod font;
pub mod footfalls;
mod gltf_links;
mod glyphs;
pub mod import;
pub mod installed_fonts;
mod kinds;
pub mod maps;
mod monitor;
pub mod outputs;
mod paths;
pub mod prefab;
pub mod presets;
pub mod project;
mod ron_editing;
pub mod search;
pub mod simulation;
pub mod strings;
mod versions;

pub use document::{FileChange, Generated, History, OpenDocument, SaveError, SaveJob, Saved, recovery};
pub use edit::{EditError, Selection, Transaction, order, tree};
pub use outputs::picture;
pub use project::rename;
pub use versions::{diff, git, merge};
