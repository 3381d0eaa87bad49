//! The folder that a build writes.
//!
//! New files gather in a hidden stage inside it. Once all are there, a journal lists them, each is renamed into place,
//! and the manifest follows. So a failed build changes nothing, and the journal lets the next build mend a killed one.
//! A record of the files stays in the folder, and does the same if the manifest is lost.

mod commit;
mod folder;
mod stage;

pub use self::folder::OutputFolder;
pub use self::stage::{Contents, Files, Stage};
